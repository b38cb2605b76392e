import numpy as np
import pandas as pd
import pytest

from newsvol.store import imports, rows

WEEKS = pd.date_range("2024-01-07", periods=12, freq="7D")
TRUE = np.array([20, 24, 22, 40, 30, 26, 28, 32, 90, 50, 36, 30.0])


def download(weeks, **changes):
    """The weeks as Google gives them, with their peak at 100."""
    frame = pd.DataFrame({"term": "kiln", "start": WEEKS, "end": WEEKS + pd.Timedelta(days=6), "value": TRUE})
    frame = frame.iloc[weeks]
    return frame.assign(value=100 * frame["value"] / frame["value"].max()).assign(**changes)


def add(project, *frames):
    return [imports.add(project, "trends", frame, files=[]) for frame in frames][-1]


def values(project):
    return rows.read(project, "trends")["value"].to_numpy()


@pytest.mark.parametrize("first", [2, 6])
def test_an_overlapping_download_continues_the_stored_scale(project, first):
    record = add(project, download(slice(7)), download(slice(first, None)))
    np.testing.assert_allclose(values(project), TRUE * 2.5)
    assert (record.added, record.updated) == (5, 0)
    assert "kiln" in record.notes[0]
    assert "another scale" in record.notes[0]


def test_an_earlier_stretch_is_chained_too(project):
    add(project, download(slice(4, None)), download(slice(7)))
    np.testing.assert_allclose(values(project), TRUE / 0.9)


def test_a_rounded_download_leaves_the_past_and_can_be_repeated_and_undone(project):
    older, newer = download(slice(7)).round({"value": 0}), download(slice(2, None)).round({"value": 0})
    record = add(project, older, newer)
    chained = values(project)
    np.testing.assert_array_equal(chained[:6], older["value"][:6])
    # Rounding by 0.5 moves a value of 32, and the overlap's sum of 131 over four weeks, by 1.5% each.
    np.testing.assert_allclose(chained, TRUE * 2.5, rtol=0.03)
    again = add(project, newer)
    assert (again.added, again.updated) == (0, 0)
    imports.undo(project, again.id)
    np.testing.assert_array_equal(values(project), chained)
    imports.undo(project, record.id)
    np.testing.assert_array_equal(values(project), older["value"])


def test_an_incomplete_last_week_is_replaced_and_does_not_set_the_scale(project):
    older = download(slice(7))
    older.loc[6, "value"] = 15
    add(project, older, download(slice(4, None)))
    np.testing.assert_allclose(values(project), TRUE * 2.5)


@pytest.mark.parametrize(
    "newer",
    [
        pytest.param(download(slice(7, None)), id="no overlap"),
        pytest.param(download(slice(None)), id="covers all"),
        pytest.param(download(slice(2, 3)), id="one figure"),
        pytest.param(download(slice(2, 6), value=[55, 100, 75, 60]), id="a correction"),
        pytest.param(download(slice(2, None), region="Japan"), id="another region"),
        pytest.param(download(slice(2, None), end=WEEKS[2:]), id="days"),
    ],
)
def test_a_download_that_needs_or_allows_no_chain_stays_as_given(project, newer):
    assert add(project, download(slice(7)), newer).notes == []
    stored = rows.read(project, "trends")
    assert len(stored.merge(newer)) == len(newer)
