"""A project saved in each format must open whole in every later release. Its data is simulated."""

import lzma
from pathlib import Path

import pytest

from newsvol.desk.ledger import ledger
from newsvol.desk.sweep import find_sweep
from newsvol.jobs.progress import Progress
from newsvol.store import imports, news, rows, topic_names
from newsvol.store.kinds import KINDS
from newsvol.store.migrations import MIGRATIONS
from newsvol.store.project import Project
from newsvol.studies.runs import delete_runs, load_run, rerun


def saved(format, folder):
    path = folder / "saved.newsvol"
    path.write_bytes(lzma.decompress((Path(__file__).parent / f"saved/format-{format}.xz").read_bytes()))
    return Project.open(path)


@pytest.mark.parametrize("format", range(1, len(MIGRATIONS) + 1))
def test_each_format_keeps_its_data(format, tmp_path):
    project = saved(format, tmp_path)
    sizes = {"news": 80, "prices": 120, "realized": 1, "wordlist": 2, "companies": 3}
    assert {kind: len(rows.read(project, kind)) for kind in KINDS} == dict.fromkeys(KINDS, 5) | sizes
    assert len(imports.history(project)) == 10
    found = news.search(project, news.NewsFilter("renews facility"))
    assert "Arvelo renews $120 million credit facility" in set(found["headline"])
    assert [named.name for named in topic_names.read(project)] == ["Credit"]


def test_a_run_of_format_1_opens_whole_and_counts_in_the_ledger_even_when_deleted(tmp_path):
    project = saved(1, tmp_path)
    run = load_run(project, 1)
    assert run.settings.min_window == 50
    assert run.result.verdict.endswith("(p = 0.423).")
    assert len(run.result.tables["forecasts"].frame) == 144
    rerun(project, 1, Progress(), {"min_window": 60})
    before = ledger(project, 2).tables["variants"].frame
    delete_runs(project, [1])
    after = ledger(project, 2).tables["variants"].frame
    assert after["p"][0] == before["p"][0] == pytest.approx(0.423, abs=5e-4)
    assert list(after["tried_as"]) == ["Run 1 (deleted)", "Run 2"]


def test_format_2_keeps_its_names_trials_and_sweep(tmp_path):
    project = saved(2, tmp_path)
    run = load_run(project, 2)
    assert (run.record.name, run.record.note) == ("Fortnightly", "Refits every ten sessions.")
    assert len(run.result.tables["forecasts"].frame) == 144
    variants = ledger(project, 2).tables["variants"].frame
    assert list(variants["tried_as"]) == ["Run 1 (deleted)", "Run 2 · Fortnightly, Sweep", "Sweep", "Sweep"]
    assert list(variants["p"][:3]) == pytest.approx([0.423, 0.623, 0.817], abs=5e-4)
    cells = find_sweep(project, 1).result.tables["cells"].frame
    assert list(cells["min_window"]) == ["50 sessions", "60 sessions", "200 sessions"]
    assert cells["problem"][2].startswith("No session can be forecast.")
