"""A report as one web page, with no script and nothing to fetch."""

import base64
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from newsvol.desk.report.parts import Report
from newsvol.desk.report.typeface import WEIGHTS, typeface
from newsvol.studies.drawing import COLOURS, picture
from newsvol.studies.plots import Plot


def render(report: Report) -> bytes:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"kind": lambda part: type(part).__name__, "svg": _inline}

    def fill(name: str, **values: object) -> str:
        template = (files("newsvol_resources") / "report" / name).read_text("utf-8")
        return environment.from_string(template).render(report=report, **values)

    body = Markup(fill("body.html"))
    faces = {
        weight: base64.b64encode(typeface(body.unescape(), name)).decode() for name, weight in WEIGHTS.items()
    }
    return fill("page.html", body=body, faces=faces, colours=COLOURS).encode()


def _inline(plot: Plot) -> Markup:
    """matplotlib has escaped the plot's text."""
    drawing = picture(plot, "svg", titled=False).decode()
    return Markup(drawing[drawing.index("<svg") :])
