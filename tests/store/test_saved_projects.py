"""A project saved in each format must open whole in every later release. Its data is simulated."""

import lzma
from pathlib import Path

from newsvol.store import imports, news, rows, topic_names
from newsvol.store.kinds import KINDS
from newsvol.store.project import Project
from newsvol.studies.runs import load_run


def test_format_1_opens_whole(tmp_path):
    path = tmp_path / "saved.newsvol"
    path.write_bytes(lzma.decompress((Path(__file__).parent / "saved/format-1.xz").read_bytes()))
    project = Project.open(path)
    sizes = {"news": 80, "prices": 120, "realized": 1, "wordlist": 2, "companies": 3}
    assert {kind: len(rows.read(project, kind)) for kind in KINDS} == dict.fromkeys(KINDS, 5) | sizes
    assert len(imports.history(project)) == 10
    found = news.search(project, news.NewsFilter("renews facility"))
    assert "Arvelo renews $120 million credit facility" in set(found["headline"])
    assert [saved.name for saved in topic_names.read(project)] == ["Credit"]
    run = load_run(project, 1)
    assert run.settings.min_window == 50
    assert run.result.verdict.endswith("(p = 0.423).")
    assert len(run.result.tables["forecasts"].frame) == 144
