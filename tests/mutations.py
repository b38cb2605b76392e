"""Seeded damage to sample files: to their bytes, their cells, and the values in their JSON."""

import gzip
import io
import json
import random
import re
import zipfile
from functools import cache
from pathlib import Path

import pandas as pd

FOLDER = Path(__file__).parent / "importing"
CELLS = [
    *[
        "",
        " ",
        "-",
        ".",
        ",",
        '"',
        "'",
        "%",
        "()",
        "+",
        "e",
        "0",
        "-0",
        "-1",
        "1e400",
        "1e-400",
        "nan",
        "inf",
    ],
    *[
        "9" * 19,
        "9" * 40,
        "9" * 5000,
        "1e308",
        "-1e308",
        "1,2,3",
        "1.2.3",
        "0x10",
        "1_0",
        "１２",
        "٣",
        "²",
        "½",
    ],
    *["0000-00-00", "0001-01-01", "1677-09-21", "2262-04-12", "9999-12-31", "2024-02-30", "1900-01-01"],
    *[
        "2024-03-10 02:30",
        "24:00",
        "25:61",
        "9999-12-31 23:59:59-23:59",
        "2024-03-15T10:00+99:00",
        "2024-W53",
    ],
    *[
        "UTC+99",
        "Mars/Olympus",
        "../UTC",
        "date",
        "close",
        "ticker",
        "time",
        "headline",
        "value",
        "word",
        "1",
    ],
    *[
        "\0",
        "\t",
        "\n",
        "\r",
        "\x1c",
        "\x85",
        "\u2028",
        "\ufeff",
        "\u202e",
        "İ",
        "ß",
        "決算",
        "😀",
        "\\",
        "[",
        "*",
    ],
    *["<a", "<![x", "<!--", "&#0;", "&#xD800;", "&#99999999999;", "=1+1", "{0}", "%s", "A B", "x" * 20_000],
]
VALUES = [
    None,
    True,
    0,
    -1,
    1.5,
    1e308,
    10**30,
    "",
    [],
    {},
    [[]],
    [{}],
    [None],
    [1, "a"],
    {"": {}},
    {"1": []},
]


@cache
def samples():
    """The name, content and options of each case and layout, and of some in other formats."""
    found = []
    for answer in sorted(FOLDER.glob("cases/*.expected.json")):
        case, path = json.loads(answer.read_bytes()), Path(str(answer).removesuffix(".expected.json"))
        path = min(path.rglob("*.txt")) if path.is_dir() else path
        found.append((path.name, path.read_bytes(), {"kind": case["kind"]} | case.get("options", {})))
    for layout in (FOLDER / "layouts.txt").read_text("utf-8").split("\n=== ")[1:]:
        title, _, rest = layout.partition("\n")
        kind, *options = title.partition(" | ")[2].split()
        content = rest.split("\n---\n")[0].encode() + b"\n"
        given = dict(option.split("=") for option in options)
        found.append((given.pop("file", "download.csv"), content, {"kind": kind} | given))
    for _, content, options in (found[0], found[12], found[19]):
        frame = pd.read_csv(io.BytesIO(content))
        book = io.BytesIO()
        frame.to_excel(book, index=False, engine="xlsxwriter")
        forms = [frame.to_parquet(compression=None), book.getvalue(), gzip.compress(content, mtime=0)]
        forms += [frame.to_json(orient=orient).encode() for orient in ("split", "index", "columns")]
        forms += [frame.to_json(orient="records", lines=True).encode(), zipped({"a.csv": content})]
        found += [("download", form, options) for form in forms]
    return found


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def mutant(seed):
    """A damaged sample's name, content and options. A third must be recognised without their kind."""
    chance = random.Random(seed)
    name, content, options = chance.choice(samples())
    if content.startswith(b"PK") and chance.random() < 0.7:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = {member: archive.read(member) for member in archive.namelist()}
        hit = chance.choice([member for member in members if re.search("sheet1|Strings|styles|csv", member)])
        content = zipped(members | {hit: _damaged(members[hit], chance)})
    else:
        for _ in range(chance.choice([1, 1, 2, 4])):
            content = _damaged(content, chance)
    return name, content, options | ({"kind": None} if chance.random() < 1 / 3 else {})


def _damaged(content, chance):
    if chance.random() < 0.7:
        try:
            return json.dumps(_with_other_value(json.loads(content), chance)).encode()
        except ValueError:
            pass
    at, cell = chance.randrange(len(content) + 1), chance.choice(CELLS).encode()
    lines = content.split(b"\n")
    line = chance.randrange(len(lines))
    cells = list(re.finditer(rb'[^,;\t\n"<>]+', content))
    match chance.randrange(10):
        case 0:
            return content[:at]
        case 1:
            return content[:at] + chance.randbytes(1) + content[at + 1 :]
        case 2:
            return content[:at] + cell + content[at:]
        case 3:
            return content[:at] + content[at + chance.randrange(1, 40) :]
        case 4:
            return b"\n".join([*lines[:line], *chance.sample(lines, min(len(lines), 2)), *lines[line + 1 :]])
        case 5:
            return b"\n".join(lines[: line + 1] if chance.random() < 0.5 else lines[line:])
        case 6:
            column = chance.randrange(6)
            rows = [row.split(b",") for row in lines[1:] if row]
            return b"\n".join(
                [lines[0], *(b",".join([*row[:column], cell, *row[column + 1 :]]) for row in rows)]
            )
        case _ if cells:
            hit = chance.choice(cells)
            return content[: hit.start()] + cell + content[hit.end() :]
    return cell


def _with_other_value(node, chance):
    if not (isinstance(node, dict | list) and node and chance.random() < 0.85):
        return chance.choice(chance.choice([VALUES, VALUES, CELLS]))
    key = chance.choice(list(node) if isinstance(node, dict) else range(len(node)))
    if chance.random() < 0.1:
        del node[key]
    else:
        node[key] = _with_other_value(node[key], chance)
    return node
