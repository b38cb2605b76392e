"""A table as LaTeX, for a document that loads booktabs."""

from pathlib import Path

from newsvol.studies.cells import as_text, is_number, on_one_line
from newsvol.studies.files import write_bytes
from newsvol.studies.result import Table

_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        # At the start of a row, these would be read as arguments of the line break or rule before it.
        "[": "{[}",
        "*": "{*}",
    }
)


def write_latex(table: Table, path: Path) -> None:
    """A `tabular` of the cells as they are shown, with the title and the note as comments above it."""
    texts = as_text(table)
    numeric = [is_number(cells) for _, cells in table.frame.items()]
    lines = [
        *(f"% {_escaped(remark)}" for remark in (table.title, table.note) if remark),
        r"\begin{tabular}{" + "".join("r" if right else "l" for right in numeric) + "}",
        r"\toprule",
        " & ".join(map(_escaped, texts.columns)) + r" \\",
        r"\midrule",
        *(" & ".join(map(_cell, row, numeric)) + r" \\" for row in texts.to_numpy()),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    write_bytes("".join(f"{line}\n" for line in lines).encode(), path)


def _cell(text: str, is_figure: bool) -> str:
    return f"$-${_escaped(text[1:])}" if is_figure and text.startswith("-") else _escaped(text)


def _escaped(text: str) -> str:
    return on_one_line(text).translate(_ESCAPES)
