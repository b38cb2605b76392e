"""The layouts in `layouts.txt`, each recognised without being told its kind."""

import io
from pathlib import Path

import pandas as pd
import pytest

from newsvol.store.kinds import KINDS

LAYOUTS = Path(__file__).with_name("layouts.txt").read_text("utf-8").split("\n=== ")[1:]


@pytest.mark.parametrize("layout", LAYOUTS, ids=[layout.partition(" | ")[0] for layout in LAYOUTS])
def test_a_layout_gives_its_rows(layout, read):
    title, _, rest = layout.partition("\n")
    kind, *options = title.partition(" | ")[2].split()
    content, answer = rest.split("\n---\n")

    reading = read(content + "\n", **dict(option.split("=") for option in options))

    assert reading.kind == kind
    expected = KINDS[kind].conform(pd.read_csv(io.StringIO(answer), dtype=str))
    if kind == "news":
        expected["tickers"] = expected["tickers"].fillna("")
    pd.testing.assert_frame_equal(reading.rows, expected, rtol=1e-9)
