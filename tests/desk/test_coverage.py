import pandas as pd

from newsvol.desk.coverage import coverage_grid, story_timeline
from newsvol.store import imports
from newsvol.store.news import EVERYTHING
from newsvol.store.project import Project


def test_months_are_counted_by_name_and_empty_ones_between_are_gaps(tmp_path):
    project = Project.create(tmp_path / "p.newsvol")
    days = pd.to_datetime(["2023-01-10", "2023-01-11", "2023-02-01", "2023-09-01"])
    news = pd.DataFrame({"date": days, "tickers": ["A B", "B", "A", "B"], "headline": list("wxyz")})
    imports.add(project, "news", news, files=["news.csv"])
    grid = coverage_grid(project, gaps_first=True)
    assert grid.lines[["name", "rows", "gaps"]].to_numpy().tolist() == [["", 4, 6], ["B", 3, 7], ["A", 2, 0]]
    assert grid.counts[1].tolist() == [2, 0, 0, 0, 0, 0, 0, 0, 1]
    timeline = story_timeline(project, EVERYTHING)
    assert timeline.unit == "week"
    assert timeline.periods.iloc[0].tolist() == [pd.Timestamp("2023-01-09"), pd.Timestamp("2023-01-15"), 2]
