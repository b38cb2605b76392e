"""Each file in `cases` against the right answer beside it, through `newsvol import` and `export`."""

import json
from pathlib import Path

import pytest

from newsvol.importing import ImportOptions, preview
from newsvol.store import imports
from newsvol.store.project import Project

CASES = Path(__file__).parent / "cases"
NAMES = sorted(path.name.removesuffix(".expected.json") for path in CASES.glob("*.expected.json"))


def answer(name):
    return json.loads((CASES / f"{name}.expected.json").read_text("utf-8"))


def comparable(field, value):
    if field == "tickers":
        return value
    if value is None:
        return None
    return " ".join(value.split()) if isinstance(value, str) else float(value)


def near(value):
    return pytest.approx(value, rel=1e-9, abs=1e-9) if isinstance(value, float) else value


def in_order(records, fields):
    return sorted(([comparable(field, record[field]) for field in fields] for record in records), key=str)


@pytest.mark.parametrize("name", [name for name in NAMES if "rows" in answer(name)])
def test_a_case_gives_its_rows_and_nothing_more_when_repeated(name, newsvol, tmp_path):
    case = answer(name)
    project = tmp_path / "case.newsvol"
    options = [f"--{option.replace('_', '-')}={value}" for option, value in case["options"].items()]
    command = ["import", project, case["kind"], CASES / name, *options]

    newsvol(*command)

    fields = list(case["rows"][0])
    found = json.loads(newsvol("export", project, case["kind"], "--json"))
    expected = in_order(case["rows"], fields)
    assert in_order(found, fields) == [list(map(near, row)) for row in expected]
    newsvol(*command)
    again, _ = imports.history(Project.open(project))
    assert (again.added, again.updated) == (0, 0)


@pytest.mark.parametrize("name", NAMES)
def test_a_case_shows_its_kind(name):
    case = answer(name)
    assert preview(CASES / name, ImportOptions(**case.get("options", {}))).kind == case["kind"]


@pytest.mark.parametrize(
    ("name", "option"),
    [
        (name, option)
        for name in NAMES
        for option in answer(name).get("options", {})
        if answer(name)["kind"] != "news"
    ],
)
def test_a_case_asks_for_each_option_that_it_needs(name, option):
    case = answer(name)
    others = {key: value for key, value in case["options"].items() if key != option}
    assert preview(CASES / name, ImportOptions(kind=case["kind"], **others)).question.field == option


def test_dates_that_read_both_ways_are_refused_and_nothing_is_stored(newsvol, tmp_path):
    project = Project.create(tmp_path / "case.newsvol")
    with pytest.raises(SystemExit, match=r"'02/05/2024' \(line 2 .*day-first or month-first.*--date-order"):
        newsvol("import", project.path, "news", CASES / "25-day-or-month.csv")
    assert json.loads(newsvol("export", project.path, "news", "--json")) == []
