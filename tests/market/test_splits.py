import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsvol.market.splits import walk_forward


def as_rows(splits):
    return [
        (list(range(s.train.start, s.train.stop)), list(range(s.test.start, s.test.stop))) for s in splits
    ]


def looped(origins, label_ends, *, min_train, max_train, refit_every, first):
    times, rows, splits, waited = sorted(set(origins)), range(len(origins)), [], 0
    for at, now in enumerate(times):
        ended = []
        for earlier in times[:at]:
            if any(label_ends[row] > now for row in rows if origins[row] == earlier):
                break
            ended.append(earlier)
        if len(ended) < min_train or list(origins).index(now) < first:
            continue
        if waited % refit_every == 0:
            window = ended[-max_train:] if max_train else ended
            splits.append(([row for row in rows if origins[row] in window], []))
        splits[-1][1].extend(row for row in rows if origins[row] == now)
        waited += 1
    return splits


@st.composite
def panels(draw):
    steps = draw(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 5)), min_size=8, max_size=50))
    origins = np.cumsum([step for step, _ in steps])
    min_train = draw(st.integers(1, 4))
    options = {
        "min_train": min_train,
        "max_train": draw(st.none() | st.integers(min_train, 8)),
        "refit_every": draw(st.integers(1, 4)),
        "first": draw(st.integers(0, 20)),
    }
    return origins, origins + [horizon for _, horizon in steps], options


def test_windows_grow_and_then_roll():
    days = np.arange(6)
    assert as_rows(walk_forward(days, days + 0.5, min_train=2, max_train=3)) == [
        ([0, 1], [2]),
        ([0, 1, 2], [3]),
        ([1, 2, 3], [4]),
        ([2, 3, 4], [5]),
    ]


def test_labels_that_have_not_ended_are_purged():
    days = np.arange("2024-01-01", "2024-01-09", dtype="datetime64[D]")
    splits = walk_forward(days, days + 3, min_train=2, max_train=None, refit_every=3)
    assert as_rows(splits) == [([0, 1], [4, 5, 6]), ([0, 1, 2, 3, 4], [7])]


@pytest.mark.parametrize("rows", [0, 3])
def test_too_short_a_history_gives_no_splits(rows):
    assert walk_forward(np.arange(rows), np.arange(rows) + 1, min_train=3, max_train=None) == []


def test_rows_out_of_order_are_refused():
    with pytest.raises(ValueError, match="order"):
        walk_forward(np.array([2, 1]), np.array([3, 2]), min_train=1, max_train=None)


@settings(max_examples=200)
@given(panels())
def test_splits_agree_with_a_loop(panel):
    origins, label_ends, options = panel
    assert as_rows(walk_forward(origins, label_ends, **options)) == looped(origins, label_ends, **options)


@given(panels())
def test_a_fit_learns_only_from_labels_that_had_ended(panel):
    origins, label_ends, options = panel
    for split in walk_forward(origins, label_ends, **options):
        assert label_ends[split.train].max() <= origins[split.test].min()
        assert origins[split.train].max() < origins[split.test].min()


@given(panels(), st.integers(0, 40))
def test_later_rows_change_no_earlier_fit(panel, cut):
    origins, label_ends, options = panel

    def training_of(known):
        splits = as_rows(walk_forward(origins[known], label_ends[known], **options))
        return {row: train for train, test in splits for row in test if origins[row] <= cut}

    assert training_of(origins <= cut) == training_of(slice(None))
