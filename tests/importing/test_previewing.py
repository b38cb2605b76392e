import gzip
import json

import pandas as pd
import pytest

from newsvol.importing import Finding, ImportOptions, preview, previewing

NEWS = "Date,Title,Symbol\n14/03/2024 15:59,Before the close,QVLT\n15/03/2024 16:00,At the close,QVLT\n"


def test_a_question_comes_with_all_that_was_recognised_before_it(write):
    seen = preview(write(NEWS))
    assert (seen.kind, seen.question.field, seen.headings) == (
        "news",
        "timezone",
        ("Date", "Title", "Symbol"),
    )
    assert seen.raw.loc[3, "Title"] == "At the close"
    assert seen.columns["headline"] == Finding("Title", "file")
    assert seen.findings["date_order"] == Finding("dmy", "file")
    assert "timezone" in seen.options
    assert "bar_label" not in seen.options
    assert seen.rows.empty


def test_answered_it_shows_the_session_of_each_story(write):
    options = ImportOptions(timezone="America/New_York", columns={"tickers": "", "topic": "Symbol"})
    seen = preview(write(NEWS), ImportOptions.model_validate_json(options.model_dump_json()))
    assert seen.question is None
    assert seen.rows["session"].tolist() == [pd.Timestamp("2024-03-14"), pd.Timestamp("2024-03-18")]
    assert seen.findings["timezone"] == Finding("America/New_York", "options")
    assert (seen.columns["topic"], "tickers" in seen.columns) == (Finding("Symbol", "options"), False)


def test_the_signature_follows_the_layout_and_not_the_rows(write):
    def signature(content):
        return preview(write(content)).signature

    assert (
        signature(NEWS)
        == signature(NEWS.replace("QVLT", "ZELP"))
        != signature(NEWS.replace("Symbol", "Ticker"))
    )
    assert signature("2024-03-14,Some words here\n") == signature("2025-11-02,Other words here\n")


@pytest.mark.parametrize("form", ["csv", "json", "lines"])
def test_only_the_beginning_is_read(write, monkeypatch, form):
    monkeypatch.setattr(previewing, "HEAD_BYTES", 1000)
    stories = pd.DataFrame(
        {"date": "2024-03-14", "title": [f"Café story {number}" for number in range(5000)]}
    )
    text = {
        "csv": stories.to_csv(index=False),
        "json": json.dumps({"articles": stories.to_dict("records")}),
        "lines": stories.to_json(orient="records", lines=True),
    }[form]
    damaged_at_the_end = gzip.compress(text.encode())[:-100]
    seen = preview(write(damaged_at_the_end))
    assert (seen.problem, len(seen.rejected)) == ("", 0)
    assert len(seen.rows) > 10
    assert seen.rows["headline"].tolist() == stories["title"][: len(seen.rows)].tolist()


@pytest.mark.parametrize(
    "content", [b"", bytes(range(256)) * 9, b"<html><body>Sign in</body></html>", b"[[1, 2", b"{}"]
)
def test_what_is_no_table_gives_a_reason_and_no_error(write, content):
    seen = preview(write(content))
    assert "download.csv" in (seen.problem or str(seen.question))
