import re
import tomllib
from dataclasses import replace
from html.parser import HTMLParser
from io import BytesIO

import pandas as pd
import pytest
from fontTools.ttLib import TTFont
from pypdf import PdfReader

import awkward
import finished_runs
from newsvol.demo import ORIGIN
from newsvol.desk.exhibits import study_plots
from newsvol.desk.inquiries import keep
from newsvol.desk.report import write_report
from newsvol.desk.report.caveats import caveats
from newsvol.desk.report.parts import grid
from newsvol.desk.report.typeface import typeface
from newsvol.errors import NewsVolError
from newsvol.jobs.progress import Progress
from newsvol.store import imports, rows, trials
from newsvol.store.runs import annotate
from newsvol.studies.drawing import typefaces
from newsvol.studies.result import Column, Result, Table
from newsvol.studies.runs import load_run


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.texts = [], [], []
        self.feed(path.read_text("utf-8"))
        self.text = " ".join(self.texts)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.texts.append(data)


def unspaced(text):
    return "".join(text.split())


def pdf_text(path):
    return unspaced("".join(page.extract_text() for page in PdfReader(path).pages))


def leads(project, run):
    return {caveat.lead.rstrip(".") for caveat in caveats(project, run)}


@pytest.fixture(autouse=True)
def _coarse_pictures(monkeypatch):
    monkeypatch.setattr("newsvol.studies.drawing.DOTS_AN_INCH", 40)


@pytest.fixture
def project(tmp_path):
    return finished_runs.copy_into(tmp_path)


@pytest.mark.parametrize("study", finished_runs.NUMBERS)
def test_both_formats_tell_the_run_and_need_nothing_else(project, study, tmp_path):
    run = load_run(project, finished_runs.NUMBERS[study])
    for name in ("r.html", "r.PDF"):
        write_report(project, run.record.id, tmp_path / name)
    page, plots = Page(tmp_path / "r.html"), study_plots(run)
    told = [
        run.result.verdict,
        run.record.fingerprint,
        f"newsvol run runs.newsvol {study} --settings settings.toml",
        *run.result.notes,
        *(figure.value for figure in run.result.figures),
        *(step.stage for step in run.result.funnel),
        *(plot.title for plot in plots.values()),
        *["Look-ahead audit. Not made", "Placebo. Not made", "Variants tried"] * (study != "topics"),
    ]
    for text in (unspaced(page.text), pdf_text(tmp_path / "r.PDF")):
        assert [each for each in told if unspaced(each) not in text] == []
        assert tmp_path.name not in text
    pictures = sum(len(each.images) for each in PdfReader(tmp_path / "r.PDF").pages)
    assert page.tags.count("svg") == pictures == len(plots) >= 3
    assert all(link.startswith("#") for link in page.links)
    assert all(
        re.match("#|data:", place)
        for place in re.findall(r"url\((.{5})", (tmp_path / "r.html").read_text("utf-8"))
    )
    settings = next(text for text in page.texts if text.startswith("tickers = "))
    assert run.settings.parse(tomllib.loads(settings)) == run.settings


def test_a_users_text_stays_text(tmp_path):
    project, run = awkward.project_in(tmp_path)
    for name in ("r.html", "r.pdf"):
        write_report(project, run.record.id, tmp_path / name)
    page, printed = Page(tmp_path / "r.html"), pdf_text(tmp_path / "r.pdf")
    assert not {"img", "script"} & set(page.tags)
    # The title, the heading, the note and each topic's headline; a bar, a legend and a table.
    assert page.text.count(awkward.TEXT) == 5
    assert page.text.count(f"{awkward.NAME} 1") == 3
    assert awkward.TICKER in page.text
    latin = unspaced(awkward.TEXT.removesuffix("決算"))
    assert printed.count(latin) == 4
    assert "<script>alert(1)</script>" in printed


@pytest.mark.skipif(len(typefaces()) < 3, reason="needs a Japanese typeface")
def test_each_pdf_carries_its_own_japanese(project, tmp_path):
    for name in ("業績予想", "自己株式"):
        annotate(project, 5, name)
        write_report(project, 5, tmp_path / "r.pdf")
        assert name in pdf_text(tmp_path / "r.pdf")
    face = TTFont(BytesIO(typeface("三1", "Regular")))
    assert face["glyf"][face.getBestCmap()[ord("三")]].numberOfContours == 3


def test_plots_end_where_the_tests_say(project):
    def plots_and_test(study):
        run = load_run(project, finished_runs.NUMBERS[study])
        return study_plots(run), run.result.tables["tests"].frame, run.result.frames()

    plots, tests, _ = plots_and_test("headlines")
    gain = (tests["without_news"] - tests["with_news"]) * tests["periods"]
    assert plots["gain"].traces[0].values.iloc[-1] == pytest.approx(gain.iloc[-1])
    plots, tests, _ = plots_and_test("vix")
    assert plots["gain"].traces[0].values.iloc[-1] == pytest.approx(tests["saving"][0])
    plots, tests, _ = plots_and_test("volatility")
    assert plots["stocks"].values["ARVELO"] == pytest.approx(1 - tests["ratio"][0])
    plots, _, frames = plots_and_test("polarity")
    net = plots["strategy"].traces[0].values
    assert net.iloc[-1] / len(net) * 252 == pytest.approx(frames["performance"]["net"][0])


def test_caveats_follow_the_run_and_the_data(project):
    run = load_run(project, 1)
    usual = {"Survivorship", "Few tickers", "Short period", "Word list"}
    assert leads(project, run) == usual | {"Costs"}
    free = replace(run, record=replace(run.record, settings=run.record.settings | {"cost": 0}))
    assert leads(project, free) == usual | {"No costs"}
    assert "No trading" in leads(project, load_run(project, 4))

    prices = rows.read(project, "prices")
    imports.undo(project, next(record.id for record in imports.history(project) if record.kind == "prices"))
    delisted = (prices["ticker"] == "ARVELO") & (prices["date"] > "2024-06-01")
    imports.add(project, "prices", prices[~delisted], files=[ORIGIN])
    assert leads(project, run) == usual - {"Survivorship"} | {"Costs", "Data changed", "Simulated data"}


def test_a_long_table_is_cut_and_says_so():
    frame = pd.DataFrame(
        {"model": "a", "n": range(30), "auc": 0.5, "auc_lower": 0.4, "auc_upper": 0.6, "m": 1, "k": 2}
    )
    columns = dict.fromkeys(("auc", "auc_lower", "auc_upper"), Column("AUC", ".2f"))
    shown = grid(Table("T", frame, columns, words={"a": "Logit"}))
    assert (len(shown.rows), shown.rows[3]) == (25, ["3", "0.50\n0.40 to 0.60", "1", "2"])
    assert shown.note == "Model: Logit. The first 25 of 30 rows."


def test_a_report_that_cannot_be_made_leaves_the_file(project, tmp_path):
    (tmp_path / "r.html").write_text("mine")
    before = project.path.read_bytes()
    for run, path, told in ((9, tmp_path / "r.html", "no run 9"), (1, project.path, r"\.html or \.pdf")):
        with pytest.raises(NewsVolError, match=told):
            write_report(project, run, path)
    assert ((tmp_path / "r.html").read_text(), project.path.read_bytes()) == ("mine", before)


def test_a_verdict_that_the_ledger_or_the_placebos_overturn_has_a_caveat(project):
    run = load_run(project, 1)
    helped = replace(run, result=replace(run.result, news_helped=True))
    doubts = {"Many variants", "Placebos not beaten"}
    trials.set_outcome(project, 1, {"effect": 0.1, "statistic": 1.9, "p": 0.03})
    assert not doubts & leads(project, helped)
    trials.add_cells(project, "polarity", "", [({}, {"effect": 0.0, "statistic": 0.1, "p": 0.4})], Progress())
    draws = Table("", pd.DataFrame({"as_good": [True, True, *[False] * 18]}))
    unbeaten = Result("It did not stand out.", None, [], {"draws": draws}, [], [])
    keep(project, "placebo", unbeaten, run=1, fingerprint="", asked={"method": "shift"})
    assert doubts <= leads(project, helped)
    assert not doubts & leads(project, replace(run, result=replace(run.result, news_helped=False)))
