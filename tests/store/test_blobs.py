import pandas as pd

from newsvol.store import blobs


def test_a_long_table_comes_back_as_it_went_in(monkeypatch):
    monkeypatch.setattr(blobs, "MANY_ROWS", 2)
    frame = pd.DataFrame(
        {
            "date": pd.to_datetime(["2020-01-02", None]).as_unit("s"),
            "known": pd.to_datetime(["2020-01-02 09:30"] * 2, utc=True).as_unit("s"),
            "ticker": pd.Categorical(["B", "A"]),
            "headline": ["Profit rises", None],
            "lost": pd.array([None, 3], "Int64"),
            "effect": pd.array([0.5, float("nan")], "float32"),
        }
    )
    pd.testing.assert_frame_equal(blobs.from_blob(blobs.to_blob(frame)), frame)
