from pathlib import Path

import pandas as pd
import pytest
from PySide6.QtWidgets import QLabel

from newsvol.store import imports, mappings, rows
from newsvol.store.project import Project
from newsvol_desktop.widgets import dialogs

CASES = Path(__file__).parents[1] / "importing" / "cases"
CLOCK_TIMES = "time,code,title,note\n2024-05-02 {},7203,業績予想の修正,Earnings forecast revised\n"
PRICES = "Date,Open,High,Low,Close\n2024-05-01,10,11,9,10.5\n2024-05-02,10.5,12,10,11\n"


@pytest.fixture
def empty(tmp_path, answer_dialog):
    """A project with nothing in it. Any file dialog is declined, so that none can hang a test."""
    answer_dialog()
    return Project.create(tmp_path / "empty.newsvol")


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / "files" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        return path

    return write


def drop(driver, *paths):
    driver.window.take_files(list(paths))
    driver.settle()
    return driver.window.pane


def choose(driver, field, value):
    field.control.set_value(value)
    field.control.activated.emit(field.control.currentIndex())
    driver.settle()


def click_line(driver, listing, line):
    driver.click(listing.viewport(), listing.visualItemRect(listing.item(line)).center())


def test_real_files_are_imported_and_studied_by_clicking_and_the_run_is_found_again(
    launch, shared, answer_dialog, tmp_path
):
    names = (
        "reuters-2006-2013/headlines.csv.gz",
        "us-stock-prices/daily_ohlcv.csv.gz",
        "us-index-prices/sp500_daily_1999_2018.csv",
    )
    driver = launch()
    answer_dialog(tmp_path / "us.newsvol")
    driver.click(driver.window.pane.new)
    pane = driver.window.pane
    answer_dialog(*(shared / "data" / name for name in names))
    driver.click(pane.add_files)
    assert [each.ready for each in pane.waiting] == [True, True, False]
    driver.type(pane.review.form.options["ticker"].control, "SPX")
    driver.click(pane.import_button)
    assert {"AAPL", "SPX"} < set(driver.workspace.contents.tickers)
    driver.click(pane.report.study)
    study = driver.window.pane
    driver.type(study.form.fields["tickers"].control, "AAPL, BA, JPM")
    driver.click(study.run_button)
    verdict = study.view.verdict.text()
    assert set(study.view.run.result.tables["forecasts"].frame["ticker"]) == {"AAPL", "BA", "JPM"}
    driver.window.close()

    driver = launch()
    answer_dialog(tmp_path / "us.newsvol")
    driver.click(driver.window.pane.open)
    driver.click(driver.visit("runs").listing.open)
    assert driver.window.pane.view.verdict.text() == verdict


def test_files_dropped_with_no_project_open_go_into_a_new_one(launch, answer_dialog, write, tmp_path):
    driver = launch()
    answer_dialog(tmp_path / "new.newsvol")
    pane = drop(driver, write("AAA.csv", PRICES))
    driver.click(pane.import_button)
    assert rows.names(Project.open(tmp_path / "new.newsvol"), "prices") == ["AAA"]
    assert pane.report.next.text() == "A study also needs news."


def test_a_mixed_folder_is_sorted_by_layout_and_only_what_is_ready_is_imported(launch, empty, write):
    folder = write("AAA.csv", PRICES).parent
    for name, text in (("BBB.csv", PRICES), ("news.csv", CLOCK_TIMES.format("14:00")), ("notes.pdf", "")):
        write(name, text)
    driver = launch(empty)
    pane = drop(driver, folder)
    assert [pane.queue.about(line) for line in range(2)] == [
        "Daily prices · ready",
        "News · needs the time zone",
    ]
    assert "notes.pdf" in pane.message.text()
    assert pane.import_button.text() == "Import 2 of 3 files"
    driver.click(pane.import_button)
    assert [record.files for record in imports.history(empty)] == [["AAA.csv", "BBB.csv"]]
    assert [each.batch.name for each in pane.waiting] == ["news.csv"]
    assert not pane.import_button.isEnabled()


def test_a_question_stands_beneath_its_field_and_its_answer_shows_each_storys_session(launch, empty, write):
    driver = launch(empty)
    review = drop(driver, write("news.csv", CLOCK_TIMES.format("15:30"))).review
    zone, question = review.form.options["timezone"], review.form.question
    assert 0 < question.y() - zone.geometry().bottom() < 10
    assert question.x() <= zone.x()
    assert review.raw.isVisible()
    driver.type(zone.control, "Asia/Tokyo")
    assert not question.isVisible()
    assert review.cleaned.isVisible()
    # It came after Tokyo's close, and before the holidays of Golden Week.
    assert [review.cleaned.model.text(0, column) for column in (0, 1)] == [
        "2024-05-02 15:30 JST",
        "Tue 2024-05-07",
    ]


def test_a_saved_mapping_is_applied_visibly_to_the_next_file_until_it_is_forgotten(launch, empty, write):
    driver = launch(empty)
    pane = drop(driver, write("first.csv", CLOCK_TIMES.format("09:10")))
    driver.type(pane.review.form.options["timezone"].control, "Asia/Tokyo")
    driver.type(pane.review.form.options["ticker"].control, "6758")
    choose(driver, pane.review.form.columns["headline"], "note")
    driver.click(pane.review.save)
    driver.click(pane.import_button)
    assert rows.read(empty, "news")["headline"].tolist() == ["Earnings forecast revised"]
    drop(driver, write("second.csv", CLOCK_TIMES.format("10:10")))
    assert "Time zone: Asia/Tokyo; Headline: note" in pane.review.mapping.text()
    assert pane.waiting[0].ready
    assert pane.waiting[0].options.ticker is None
    driver.click(pane.review.forget)
    assert mappings.list() == []
    assert not pane.waiting[0].ready


def test_files_that_do_not_name_their_ticker_are_never_given_one_answer(launch, empty, write):
    driver = launch(empty)
    pane = drop(driver, write("my first index.csv", PRICES), write("my second index.csv", PRICES))
    for line, ticker in enumerate(("ONE", "TWO")):
        click_line(driver, pane.queue, line)
        driver.type(pane.review.form.options["ticker"].control, ticker)
    driver.click(pane.import_button)
    assert rows.names(empty, "prices") == ["ONE", "TWO"]


def test_tickers_that_the_names_of_several_files_give_are_shown_before_the_import(launch, empty, write):
    driver = launch(empty)
    stories = "date,headline\n2024-05-01,A story about {}\n"
    for kind, texts in (
        ("prices", {"aaa.csv": PRICES, "bbb.csv": PRICES}),
        ("news", {f"{name}.csv": stories.format(name) for name in ("AAA", "BBB")}),
    ):
        pane = drop(driver, *(write(f"{kind}/{name}", text) for name, text in texts.items()))
        assert "ticker: AAA, BBB." in pane.review.notes.text()
        driver.click(pane.import_button)
        assert sorted(rows.names(empty, kind)) == ["AAA", "BBB"]


def test_a_batch_can_be_taken_apart_and_a_kind_corrected(launch, empty, write):
    driver = launch(empty)
    pane = drop(driver, write("AAA.csv", PRICES), write("BBB.csv", PRICES))
    driver.click(pane.review.apart)
    choose(driver, pane.review.form.options["kind"], "series")
    driver.type(pane.review.form.options["name"].control, "VIX")
    driver.click(pane.import_button)
    assert (rows.names(empty, "series"), rows.names(empty, "prices")) == (["VIX"], ["BBB"])


def test_a_folder_of_one_story_to_a_file_is_one_batch(launch, empty):
    pane = drop(launch(empty), CASES / "24-text-folder")
    assert [each.batch.paths for each in pane.waiting] == [(CASES / "24-text-folder",)]


def test_a_question_from_deep_in_a_file_comes_back_to_its_field(launch, empty, write):
    days = pd.date_range("2024-01-01", periods=30_000, freq="min", tz="UTC")
    lines = [f"{day.isoformat()},Story number {number} of many" for number, day in enumerate(days)]
    driver = launch(empty)
    pane = drop(
        driver, write("news.csv", "\n".join(["time,headline", *lines, "2024-12-01T10:00:00,The last story"]))
    )
    driver.click(pane.import_button)
    assert imports.history(empty) == []
    assert "2024-12-01T10:00:00" in pane.review.form.question.text()
    driver.type(pane.review.form.options["timezone"].control, "UTC")
    driver.click(pane.import_button)
    assert rows.counts(empty)["news"] == 30_001


def test_a_file_that_cannot_be_read_says_why_and_can_be_removed(launch, empty, tmp_path):
    driver = launch(empty)
    pane = drop(driver, tmp_path / "gone.csv")
    assert "There is no file" in pane.review.problem.text()
    driver.click(pane.review.remove)
    assert pane.empty.isVisible()


def test_an_import_lists_its_rejected_rows_as_plain_text_and_can_be_undone(launch, empty, write, monkeypatch):
    driver = launch(empty)
    text = "date,headline\n2024-05-01,A first story\n2024-05-02,A second story\nsoon,<b>Undated</b>\n"
    pane = drop(driver, write("R&D &amp; news.csv", text))
    driver.click(pane.import_button)
    report = pane.report
    assert [figure.text() for figure in report.figures.values()] == ["2", "0", "1"]
    assert report.rejected.table.frame[["line", "text"]].to_numpy().tolist() == [[4, "soon,<b>Undated</b>"]]
    assert report.title.text() == "R&D &amp; news.csv"
    assert {each.textFormat().name for each in pane.findChildren(QLabel)} == {"PlainText"}
    for agreed, left in ((False, 2), (True, 0)):
        monkeypatch.setattr(dialogs, "confirm", lambda *_, agreed=agreed: agreed)
        driver.click(report.undo)
        assert rows.counts(empty)["news"] == left
    assert pane.empty.isVisible()


def test_a_file_named_for_vix_needs_no_name_and_japanese_news_is_likely_tokyos(launch, empty, write):
    news = "date,code,title\n2024-05-02,7203,業績予想の修正に関するお知らせ\n"
    files = (
        write("vix-daily.csv", PRICES),
        write("vix 3m daily.csv", PRICES.lower()),
        write("tdnet.csv", news),
    )
    driver = launch(empty)
    seen = {path.name: drop(driver, path).waiting[-1].batch.seen for path in files}
    assert set(seen["vix-daily.csv"].rows["name"]) == {"VIX"}
    assert seen["vix 3m daily.csv"].question.field == "name"
    assert seen["tdnet.csv"].findings["exchange"].value == "XTKS"
