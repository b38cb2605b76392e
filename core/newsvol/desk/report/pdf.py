"""A report on A4 pages. Lengths are in points."""

import html
import io
from collections.abc import Iterator
from typing import Any

import numpy as np
from reportlab.lib.enums import TA_LEFT, TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import (
    CondPageBreak,
    Flowable,
    HRFlowable,
    Image,
    KeepTogether,
    Paragraph,
    SimpleDocTemplate,
    Spacer,
    Table,
)

from newsvol.desk.report.parts import Cards, Code, Grid, Part, Picture, Prose, Report
from newsvol.desk.report.typeface import WEIGHTS, typeface
from newsvol.studies.cells import on_one_line
from newsvol.studies.drawing import COLOURS, picture
from newsvol.studies.result import Figure

MARGIN = 48
WIDTH = A4[0] - 2 * MARGIN
TABLE_SIZE, CELL_PADDING, GUTTER = 7.5, 3, 8
# A longer word, or a run of Japanese, is broken rather than widen its column.
WIDEST_WORD = 70
_ASCII = "".join(map(chr, range(32, 127)))


def render(report: Report) -> bytes:
    # A report's repr holds all its text but that within plots, which are pictures here.
    for weight in WEIGHTS:
        face = TTFont(weight, io.BytesIO(typeface(f"{report!r}{_ASCII}…\u00a0\u3000", weight)))
        pdfmetrics.registerFont(face)
    try:
        return _pages(report)
    finally:
        # reportlab would otherwise give the next report this one's characters.
        for weight in WEIGHTS:
            pdfmetrics.getFont(weight).unregister()


def _pages(report: Report) -> bytes:
    def footer(canvas: Any, document: SimpleDocTemplate) -> None:
        canvas.setFont("Regular", 7)
        canvas.setFillColor(COLOURS["muted"])
        origin = on_one_line(report.origin)
        canvas.drawString(MARGIN, 28, f"NewsVol · {origin[:110]}{'…' * (len(origin) > 110)}")
        canvas.drawRightString(MARGIN + WIDTH, 28, str(document.page))

    story = [
        _text(report.origin, 8, "muted", after=4),
        _text(report.title, 18, bold=True, after=8),
        *(_text(line, 9, "muted", after=3) for line in report.note.splitlines()),
        Spacer(0, 5),
        _verdict(report),
        Spacer(0, 8),
        *_cards(report.figures),
    ]
    for heading, parts in report.sections.items():
        rule = HRFlowable("100%", 0.5, color=COLOURS["border"], spaceBefore=3, spaceAfter=7)
        opening = [Spacer(0, 12), _text(heading, 13, bold=True), rule]
        for part in parts:
            flowables = [*opening, *_flowables(part)]
            is_long = isinstance(part, Code) or (isinstance(part, Grid) and len(part.rows) > 15)
            story += [CondPageBreak(150), *flowables] if is_long else [KeepTogether(flowables)]
            opening = []
    # A frame has six points of padding of its own.
    margins = {f"{side}Margin": MARGIN - 6 for side in ("left", "right", "top", "bottom")}
    file = io.BytesIO()
    about = {
        "title": on_one_line(report.title),
        "author": "",
        "subject": report.verdict,
        "creator": "NewsVol",
    }
    document = SimpleDocTemplate(file, pagesize=A4, initialFontName="Regular", **about, **margins)
    document.build(story, footer, footer)
    return file.getvalue()


def _flowables(part: Part) -> Iterator[Flowable]:
    match part:
        case Prose():
            lead = f'<font name="Bold">{_escaped(part.lead)}</font> ' if part.lead else ""
            size, colour = (7.5, "muted") if part.small else (9, "text")
            yield _paragraph(lead + _escaped(part.text), size, colour, after=5)
        case Cards():
            yield from _cards(part.figures)
        case Picture():
            drawn = Image(
                io.BytesIO(picture(part.plot, "png", titled=False)),
                WIDTH,
                A4[1] * 0.7,
                "proportional",
                mask=None,
            )
            yield from _captioned(part.plot.title, drawn, part.plot.note)
        case Grid():
            yield from _captioned(part.title, _grid(part), part.note)
        case Code():
            lines = [[_text(line, 7.5)] for line in part.text.splitlines()]
            style = [("BACKGROUND", (0, 0), (-1, -1), COLOURS["panel"]), *_padding(7, 1)]
            yield from _captioned(part.title, Table(lines, [WIDTH], style=style, splitInRow=1), "")


def _captioned(title: str, body: Flowable, note: str) -> list[Flowable]:
    return [
        _text(title, 9.5, bold=True, after=4),
        body,
        Spacer(0, 3),
        _text(note, 7.5, "muted"),
        Spacer(0, 11),
    ]


def _verdict(report: Report) -> Table:
    edge, tint = ("positive", "positive_tint") if report.news_helped else ("neutral", "panel")
    style = [
        ("BACKGROUND", (0, 0), (0, 0), COLOURS[tint]),
        ("LINEBEFORE", (0, 0), (0, 0), 3, COLOURS[edge], "butt"),
        *_padding(11, 9),
    ]
    return Table([[_text(report.verdict, 11.5, bold=True)]], [WIDTH], style=style)


def _cards(figures: list[Figure]) -> Iterator[Flowable]:
    if figures:
        cells = [
            [_text(each.label, 7, "muted"), _text(each.value, 13, bold=True), _text(each.beside, 7, "muted")]
            for each in figures
        ]
        needs = np.array(
            [
                max(_width(f.label, 7), _width(f.value, 14), min(_width(f.beside, 7), 120)) + 14
                for f in figures
            ]
        )
        style = [("GRID", (0, 0), (-1, -1), 0.5, COLOURS["border"]), *_padding(6, 5)]
        yield Table([cells], list(needs * WIDTH / needs.sum()), style=style, spaceAfter=7)


def _grid(grid: Grid) -> Table:
    widths, size = _fitted(grid)

    def cell(text: str, right: bool) -> list[Paragraph]:
        first, *others = text.split("\n")
        return [
            _text(first, size, right=right),
            *(_text(each, size - 1, "muted", right=right) for each in others),
        ]

    head = [
        _text(each, size, "muted", bold=True, right=right)
        for each, right in zip(grid.headings, grid.numeric, strict=True)
    ]
    body = [list(map(cell, row, grid.numeric)) for row in grid.rows]
    style = [
        *_padding(CELL_PADDING, 2),
        *(
            ("LEFTPADDING", (at, 0), (at, -1), CELL_PADDING + GUTTER)
            for at in np.flatnonzero(_after_numbers(grid)).tolist()
        ),
        ("VALIGN", (0, 0), (-1, 0), "BOTTOM"),
        ("ROWBACKGROUNDS", (0, 1), (-1, -1), [None, COLOURS["panel"]]),
        ("LINEABOVE", (0, 0), (-1, 0), 0.6, COLOURS["faint"]),
        ("LINEBELOW", (0, 0), (-1, 0), 0.4, COLOURS["outline"]),
        ("LINEBELOW", (0, -1), (-1, -1), 0.6, COLOURS["faint"]),
    ]
    return Table([head, *body], list(widths), style=style, repeatRows=1)


def _fitted(grid: Grid) -> tuple[np.ndarray, float]:
    """The columns' widths, and the size of type at which no number or word is broken."""
    least, most = np.zeros((2, len(grid.headings)))
    for column, heading in enumerate(grid.headings):
        lines = [line for row in grid.rows for line in row[column].split("\n")]
        unbroken = lines if grid.numeric[column] else " ".join(lines).split()
        words = [_width(word, TABLE_SIZE) for word in (*heading.split(), *unbroken)]
        least[column] = min(max(words, default=0), WIDEST_WORD)
        most[column] = max([least[column], *(_width(line, TABLE_SIZE) for line in lines)])
    padding = np.full(len(least), 2 * CELL_PADDING + 1)
    padding += GUTTER * _after_numbers(grid)
    room = WIDTH - padding.sum()
    # Words wrap, but a table of wrapped names is hard to read: the type shrinks a little first.
    wanted = np.minimum(most, np.maximum(least, WIDEST_WORD))
    scale = min(1, room / least.sum(), max(room / wanted.sum(), 0.82))
    widths, room = least, room / scale
    for aim in (wanted, np.minimum(most, 2 * WIDEST_WORD), most):
        if (lacking := np.maximum(aim - widths, 0)).any():
            widths = widths + lacking * min(1, (room - widths.sum()) / lacking.sum())
    widths = widths * room / widths.sum()
    return widths * scale + padding, TABLE_SIZE * scale


def _after_numbers(grid: Grid) -> np.ndarray:
    """Which columns of words would touch the numbers on their left."""
    return np.diff(np.array(grid.numeric, int), prepend=0) < 0


def _padding(across: float, up: float) -> list[tuple]:
    sides = {"LEFT": across, "RIGHT": across, "TOP": up, "BOTTOM": up}
    every = ((0, 0), (-1, -1))
    return [
        ("VALIGN", *every, "TOP"),
        ("FONTNAME", *every, "Regular"),
        *((f"{side}PADDING", *every, room) for side, room in sides.items()),
    ]


def _width(text: str, size: float) -> float:
    return pdfmetrics.stringWidth(text, "Bold", size)


def _text(text: str, size: float, colour: str = "text", **look: Any) -> Paragraph:
    return _paragraph(_escaped(text), size, colour, **look)


def _escaped(text: str) -> str:
    return html.escape(on_one_line(text), quote=False)


def _paragraph(
    markup: str,
    size: float,
    colour: str = "text",
    *,
    bold: bool = False,
    right: bool = False,
    after: float = 0,
) -> Paragraph:
    style = ParagraphStyle(
        "",
        fontName="Bold" if bold else "Regular",
        fontSize=size,
        leading=1.35 * size,
        textColor=COLOURS[colour],
        alignment=TA_RIGHT if right else TA_LEFT,
        spaceAfter=after,
    )
    return Paragraph(markup, style)
