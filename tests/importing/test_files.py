"""Formats, archives, folders, limits, and the account of what was left out."""

import bz2
import gzip
import io
import lzma
import tarfile
from datetime import date, datetime

import pandas as pd
import pytest
import xlsxwriter

from mutations import zipped
from newsvol.errors import NewsVolError, SettingError
from newsvol.importing import ImportOptions, import_files, nested, read_files, sources
from newsvol.jobs.progress import Cancelled, Progress
from newsvol.store import rows as stored
from newsvol.store.project import Project

PRICES = b"ticker,date,close\nQVLT,2024-03-14,10.5\nQVLT,2024-03-15,11\n"
CLOSES = b"date,close\n2024-03-14,10.5\n"


def tarred(data):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        member = tarfile.TarInfo("prices.csv")
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def workbook(sheets, far_cell=None):
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed, {"default_date_format": "yyyy-mm-dd hh:mm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
            if far_cell:
                sheet.write(far_cell, "stray")
    return packed.getvalue()


def frame():
    return pd.read_csv(io.BytesIO(PRICES), parse_dates=["date"])


FORMS = {
    "gzip": lambda: gzip.compress(PRICES),
    "xz": lambda: lzma.compress(PRICES),
    "bzip2": lambda: bz2.compress(PRICES),
    "tar": lambda: tarred(PRICES),
    "gzip in zip": lambda: zipped(
        {"a/p.csv.gz": gzip.compress(PRICES), "__MACOSX/._p": b"\0", "README.txt": "Hello"}
    ),
    "UTF-16": lambda: PRICES.decode().replace(",", "\t").encode("utf-16"),
    "carriage returns": lambda: PRICES.replace(b"\n", b"\r"),
    "Parquet": lambda: (
        frame().astype({"ticker": "category", "close": "float32"}).set_index("date").to_parquet()
    ),
    "Parquet in gzip": lambda: gzip.compress(frame().to_parquet()),
    "JSON Lines": lambda: frame().to_json(orient="records", lines=True, date_format="iso"),
    "split JSON": lambda: frame().to_json(orient="split", date_format="iso"),
    "JSON by row": lambda: frame().to_json(orient="index", date_format="iso"),
    "JSON by column": lambda: frame().to_json(date_format="iso"),
    "JSON table": lambda: frame().to_json(orient="table"),
    "workbook in zip": lambda: zipped({"p.xlsx": workbook({"Sheet1": [list(frame()), *frame().to_numpy()]})}),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_format_gives_the_same_rows_whatever_its_name(read, form):
    pd.testing.assert_frame_equal(read(FORMS[form](), "download.bin").rows, read(PRICES).rows)


@pytest.mark.parametrize("form", ["gzip", "xz", "bzip2", "tar", "gzip in zip", "Parquet", "split JSON"])
def test_a_file_cut_short_is_refused_by_name(read, form):
    content = FORMS[form]()
    with pytest.raises(NewsVolError, match=r"cut\.bin"):
        read(content[: len(content) * 2 // 3], "cut.bin")


def test_parquet_keeps_zones_and_lists(read):
    time = pd.Timestamp("2024-03-15 22:30", tz="Asia/Tokyo")
    stories = pd.DataFrame(
        {"time": [time, time], "title": ["One", "Two"], "tickers": [["ZELP", "QVLT"], None]}
    )
    rows = read(stories.to_parquet()).rows
    assert (rows["time"].tolist(), rows["tickers"].tolist()) == ([time, time], ["QVLT ZELP", ""])


def test_sheets_give_their_tickers_and_remarks_are_passed_over(read):
    table = [["Date", "Close"], [date(2024, 3, 14), 10.5]]
    reading = read(
        workbook({"About": [["Made up", "today"], ["by", "nobody"]], "QVLT": table, "ZELP": table}),
        kind="prices",
    )
    assert reading.rows["ticker"].tolist() == ["QVLT", "ZELP"]
    assert "[About]" in reading.notes[0]


def test_a_workbooks_times_are_exact(read):
    times = [datetime(2024, 3, 14, 23, 58), datetime(2024, 3, 14, 23, 59), datetime(2024, 3, 15)]
    book = workbook({"Sheet1": [["Start (UTC)", "Close"], *([time, 10] for time in times)]})
    assert read(book, ticker="QVLT").rows["start"].dt.tz_localize(None).tolist() == times


def test_a_sheet_that_spans_too_many_cells_is_refused(read):
    with pytest.raises(NewsVolError, match="limit exceeded"):
        read(workbook({"Sheet1": [["Date", "Close"]]}, far_cell="XFD1048576"))


def test_accents_far_into_a_file_still_tell_its_encoding(read):
    text = "date,headline\n" + "2024-03-14,Plain words\n" * 20_000 + "2024-03-15,Café prices in Zürich – up\n"
    for encoding in ("utf-8", "cp1252"):
        assert read(text.encode(encoding)).rows["headline"].iloc[-1] == "Café prices in Zürich – up"


def test_a_wrong_encoding_names_the_line(read):
    with pytest.raises(SettingError, match="Line 3 of") as question:
        read("date,headline\n2024-03-14,Plain\n2024-03-15,Café prices\n".encode("cp1252"), encoding="utf-8")
    assert question.value.field == "encoding"


def test_a_folder_of_files_per_ticker_takes_tickers_from_their_names(write):
    for name in ("qvlt.csv", "sub/BRK-B_daily.csv", "zelp.us.txt", "chart.png", ".hidden.csv"):
        write(CLOSES, f"prices/{name}")
    reading = read_files([write("", "prices/MRNW.csv").parent])
    assert reading.rows["ticker"].tolist() == ["QVLT", "BRK.B", "ZELP"]
    assert reading.rejected[["file", "reason"]].to_numpy().tolist() == [
        ["prices/MRNW.csv", "The file has no rows"]
    ]
    assert any("chart.png" in note for note in reading.notes)
    assert any("name of the file" in note for note in reading.notes)


@pytest.mark.parametrize("name", ["DATA.csv", "2024.csv", "spam.csv", "01-yahoo.csv", "HistoricalPrices.csv"])
def test_a_name_that_is_not_plainly_a_ticker_is_not_taken_for_one(read, name):
    with pytest.raises(SettingError) as question:
        read(CLOSES, name)
    assert question.value.field == "ticker"


@pytest.mark.parametrize(
    "name", ["my {} index.csv", "big_{}_index.csv", "Some {} fund.csv", "US {} banks.csv"]
)
def test_the_first_word_of_a_phrase_is_no_ticker(write, name):
    files = [
        write(f"date,close\n2024-03-{day},{day}\n", name.format(which))
        for which, day in (("first", 14), ("second", 15))
    ]
    with pytest.raises(SettingError) as question:
        read_files(files)
    assert question.value.field == "ticker"


def test_a_ticker_may_be_followed_by_what_dates_or_describes_its_file(write):
    names = ("qvlt_us_d.csv", "zelp daily 2024.csv", "MRNW Marnow Inc.csv", "QVLT_2023_old.csv")
    assert read_files([write(CLOSES, name) for name in names]).rows["ticker"].tolist() == [
        "QVLT",
        "ZELP",
        "MRNW",
        "QVLT",
    ]


def test_search_downloads_on_two_scales_are_not_joined_in_one_import(write):
    files = [
        write("Week,kiln: (Japan)\n2024-03-03,80\n2024-03-10,100\n", "old.csv"),
        write("Week,kiln: (Japan)\n2024-03-10,50\n2024-03-17,100\n", "new.csv"),
    ]
    with pytest.raises(NewsVolError, match=r"Line 3 of old\.csv and line 2 of new\.csv .* one scale"):
        read_files(files)


def test_news_takes_its_source_from_the_name_option_and_no_ticker_from_its_file(read):
    rows = read("date,headline\n2024-03-14,Words\n", "QVLT.csv", name="Wire").rows
    assert (rows["tickers"][0], rows["source"][0]) == ("", "Wire")


def test_files_of_one_story_each_are_rejected_by_name(write):
    write({"title": "Quorvalt wins", "published": "2024-03-15T13:30:00Z", "tags": ["a"]}, "news/1.json")
    write("Zelpan loses\n2024-03-18\n\nIt was close.\n", "news/2.txt")
    reading = read_files(
        [write("A note without a date.\n\nMore words here.\n", "news/3.txt").parent],
        ImportOptions(kind="news"),
    )
    assert reading.rows["headline"].tolist() == ["Quorvalt wins", "Zelpan loses"]
    assert reading.rejected["file"].tolist() == ["news/3.txt"]


def test_rejected_rows_have_their_true_lines_and_the_funnel_adds_up(read):
    reading = read(
        'Exported today\n\ndate,headline,body\n2024-03-14,One,"a\nb"\n\nsoon,Two,c\n'
        '2024-03-14,Three,d,"e\nf"\n'
        "2024-03-14,Four\n2024-03-14,,g\n2024-03-14,Five,h,,\n2024-03-14,Si"
    )
    assert reading.rows["headline"].tolist() == ["One", "Four", "Five"]
    assert reading.rejected[["line", "reason"]].to_numpy().tolist() == [
        [7, "No readable date"],
        [8, "More cells than there are columns"],
        [11, "No headline"],
        [13, "The file ends in the middle of this row"],
    ]
    assert reading.notes == ["Rows with too few cells are taken to lack the last: 1, from line 10."]
    assert reading.rejected["text"][0] == "soon,Two,c"
    assert [(step.kept, step.lost) for step in reading.funnel] == [(7, 0), (3, 4)]


def test_a_quote_that_is_never_closed_does_not_merge_stories(read):
    reading = read('date,headline\n2024-03-13,One\n2024-03-14,"Two\n2024-03-15,Three\n')
    assert reading.rows["headline"].tolist() == ["One"]
    assert "quote" in reading.rejected["reason"][0]


def test_carriage_returns_end_rows_whose_cells_hold_line_feeds(read):
    assert read('date,headline,body\r2024-03-14,One,"a\nb"\r2024-03-15,Two,c\r').rows["body"].tolist() == [
        "a\nb",
        "c",
    ]


def test_a_bad_line_of_json_is_rejected_alone(read):
    reading = read('{"date": "2024-03-14", "title": "One"}\n{"date": \n{"date": "", "title": 3}\n')
    assert (len(reading.rows), reading.rejected["line"].tolist()) == (1, [2, 3])


def test_records_whose_keys_and_types_change_between_batches_keep_their_values(read, monkeypatch):
    monkeypatch.setattr(nested, "RECORDS_AT_ONCE", 1)
    rows = read(
        [{"date": "2024-03-14", "close": 10}, {"date": "2024-03-15", "close": "10.5", "volume": 7}],
        ticker="Q",
    ).rows
    assert (rows["close"].tolist(), rows["volume"].fillna(-1).tolist()) == ([10, 10.5], [-1, 7])


def test_the_later_of_two_contradicting_rows_stands(read):
    reading = read(PRICES + b"QVLT,2024-03-14,10.6\n")
    assert (reading.rows["close"].tolist(), reading.rejected["line"].tolist()) == ([11, 10.6], [2])


def test_tickers_in_an_unrecognised_column_are_not_collapsed(read):
    file = "who,date,close\n" + "".join(
        f"{who},2024-03-1{day},{ord(who)}\n" for who in "AB" for day in range(1, 5)
    )
    with pytest.raises(SettingError, match="tells them apart"):
        read(file, ticker="QVLT")
    assert read(file, columns={"ticker": "WHO"}).rows["ticker"].nunique() == 2


def test_repeated_headings_without_tickers_are_refused(read):
    with pytest.raises(SettingError, match="several columns 'Close'"):
        read("Date,Close,Close\n2024-03-14,1,2\n", ticker="QVLT")


def test_files_adjusted_differently_are_not_joined(write):
    files = [
        write(PRICES, "old.csv"),
        write(b"ticker,date,close\nQVLT,2024-03-15,5.5\nQVLT,2024-03-18,5.6\n", "new.csv"),
    ]
    with pytest.raises(NewsVolError, match=r"Line 3 of old\.csv and line 2 of new\.csv"):
        read_files(files)


def test_one_bad_file_among_many_imports_nothing(write, tmp_path):
    project = Project.create(tmp_path / "p.newsvol")
    with pytest.raises(SettingError, match="one kind at a time"):
        import_files(project, [write(PRICES), write("date,headline\n2024-03-14,Words\n", "news.csv")])
    assert stored.read(project, "prices").empty


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress, tarred, lambda data: zipped({"a.csv": data})])
def test_what_swells_past_the_limit_is_refused(read, monkeypatch, pack):
    monkeypatch.setattr(sources, "ALWAYS_ALLOWED_BYTES", 10**6)
    with pytest.raises(NewsVolError, match="unpacks to more than"):
        read(pack(b"0" * 5 * 10**6))


def test_a_file_past_the_limit_is_refused_unread(read, monkeypatch):
    monkeypatch.setattr(sources, "MAX_BYTES", 10)
    with pytest.raises(NewsVolError, match="Split it"):
        read(PRICES)


@pytest.mark.parametrize(
    "options",
    [
        {"kind": "gossip"},
        {"timezone": "Mars/Olympus"},
        {"encoding": "base64"},
        {"columns": {"close": "Nope"}},
        {"columns": {"nope": "close"}},
    ],
)
def test_a_wrong_option_is_named(read, options):
    with pytest.raises(SettingError) as error:
        read(PRICES, **options)
    assert [error.value.field] == list(options)


def test_cancel_stops_the_reading(write):
    progress = Progress(lambda status: progress.cancel())
    with pytest.raises(Cancelled):
        read_files([write(PRICES)], progress=progress)


def test_a_dictionarys_marks_are_not_taken_for_its_words(read):
    file = "Eintrag,Negative,Positive\nLOSS,2009,0\nGAIN,0,2009\n"
    with pytest.raises(SettingError, match="'word'"):
        read("Negative,Positive\n2009,0\n0,2009\n", kind="wordlist")
    assert read(file, kind="wordlist", columns={"word": "Eintrag"}).rows["word"].tolist() == ["loss", "gain"]


def test_columns_of_closes_may_have_long_tickers_in_capitals(read):
    table = "Date,{}\n2024-03-14,10.5,20,30\n2024-03-15,11,21,31\n"
    rows = read(table.format("RELIANCE.NS,HDFCBANK,ARVELO"), kind="prices").rows
    assert dict(rows.groupby("ticker")["close"].last()) == {"RELIANCE.NS": 11, "HDFCBANK": 21, "ARVELO": 31}
    with pytest.raises(NewsVolError, match="close"):
        read(table.format("Turnover,Deliverable,Interest"), kind="prices")


def test_earnings_and_economic_surprises_may_share_a_file(read):
    lines = ["QVLT,,EPS,1.2,1.1", ",USD,Payrolls,200,150", ",,EPS,2,1", "QVLT,,Revenue,9,8", ",,Revenue,7,6"]
    table = "date,ticker,currency,event,actual,expected\n" + "".join(f"2024-03-14,{line}\n" for line in lines)
    rows = read(table, kind="surprises").rows.fillna({"ticker": ""})
    assert sorted(zip(rows["ticker"], rows["event"], strict=True)) == [
        ("", "Payrolls"),
        ("QVLT", "EPS"),
        ("QVLT", "Revenue"),
    ]
