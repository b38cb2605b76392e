import pandas as pd
import pytest

from newsvol.errors import NewsVolError
from newsvol.funnel import Step
from newsvol.market.sessions import session_clock
from newsvol.store import companies, imports, listings, mappings, rows
from newsvol.store.kinds import KINDS


def series(name, days, value=1.0):
    return pd.DataFrame({"name": name, "date": pd.to_datetime(days), "value": value})


def prices(ticker, exchange, days=slice(None)):
    dates = session_clock(exchange).between(*pd.to_datetime(["2023-01-01", "2023-12-01"]).to_numpy()).dates
    return pd.DataFrame({"ticker": ticker, "date": dates[days], "close": 1.0})


def test_the_record_accounts_for_every_row_and_is_kept(project):
    imports.add(project, "series", series("VIX", ["2020-01-02", "2020-01-03"]), files=["a.csv"])
    refused = pd.DataFrame({"file": ["b.csv"], "line": [7], "reason": ["No date"], "text": ["x,'1"]})
    record = imports.add(
        project,
        "series",
        series("VIX", ["2020-01-02", "2020-01-03", "2020-01-06", "2020-01-06"], [1, 2, 3, 3]),
        files=["b.csv"],
        rejected=refused,
        funnel=[Step("rows", "Read", 5), Step("rows", "Readable", 4, 1, "no date")],
        notes=["A note."],
    )
    assert (record.added, record.updated, record.rejected, record.notes) == (1, 1, 1, ["A note."])
    assert [(step.kept, step.lost) for step in record.funnel] == [(5, 0), (4, 1), (3, 1), (2, 1)]
    assert record.funnel[-1].reason == "already in the project"
    assert imports.history(project)[0] == record
    pd.testing.assert_frame_equal(imports.rejected(project, record.id), refused)
    assert imports.rejected(project, 1).empty


def test_either_of_two_identical_imports_keeps_the_rows(project):
    first, second = (
        imports.add(project, "series", series("VIX", ["2020-01-02"]), files=[]) for _ in range(2)
    )
    imports.undo(project, first.id)
    assert rows.counts(project)["series"] == 1
    imports.undo(project, second.id)
    assert rows.counts(project) == dict.fromkeys(KINDS, 0)
    with pytest.raises(NewsVolError, match="undone already"):
        imports.undo(project, second.id)


def test_rows_without_a_key_and_unknown_kinds_are_refused(project):
    with pytest.raises(NewsVolError, match="1 of the rows have no date"):
        imports.add(project, "series", series("VIX", ["2020-01-02", None]), files=[])
    with pytest.raises(NewsVolError, match="not a kind of data"):
        rows.read(project, "bonds")
    assert not imports.history(project)


@pytest.mark.parametrize("kind", KINDS)
def test_an_empty_project_reads_as_typed_empty_frames(project, kind):
    assert rows.read(project, kind).dtypes.equals(KINDS[kind].empty().dtypes)
    assert rows.names(project, kind) == []


def test_rows_are_read_in_order_and_by_name(project):
    names = [f"S{number}" for number in range(300)]
    frame = pd.concat(series(name, ["2020-02-03", "2020-01-02", "2020-01-03"]) for name in names)
    imports.add(project, "series", frame, files=[])
    expected = KINDS["series"].conform(frame.sort_values(["name", "date"]))
    pd.testing.assert_frame_equal(rows.read(project, "series"), expected)
    assert rows.read(project, "series", "S7")["name"].tolist() == ["S7"] * 3
    assert rows.read(project, "series", "absent").empty
    assert sum(map(len, rows.in_batches(project, "series"))) == 900
    coverage = rows.coverage(project).query("name == 'S7'")
    assert coverage["month"].dt.strftime("%Y-%m-%d").tolist() == ["2020-01-01", "2020-02-01"]
    assert coverage["count"].tolist() == [2, 1]


def test_a_word_list_replaces_its_namesake_and_is_named_last(project):
    for name, words in (("mine", ["loss", "gain"]), ("other", ["fine"]), ("mine", ["gain"])):
        frame = pd.DataFrame({"name": name, "word": words, "category": "positive"})
        record = imports.add(project, "wordlist", frame, files=[])
    assert rows.read(project, "wordlist")["word"].tolist() == ["fine", "gain"]
    assert rows.names(project, "wordlist") == ["other", "mine"]
    assert "replaces" in record.notes[0]


def test_exchanges_are_inferred_stated_and_corrected(project):
    frame = pd.concat([prices("7203", "XTKS"), prices("IBM", "XNYS"), prices("VOD.L", "XLON")])
    imports.add(project, "prices", frame, files=[])
    assert listings.exchanges(project) == {"7203": "XTKS", "IBM": "XNYS", "VOD.L": "XLON"}
    fingerprints = [rows.fingerprint(project, [kind]) for kind in ("prices", "series")]
    listings.set_exchange(project, "IBM", "XTSE")
    assert rows.fingerprint(project, ["prices"]) != fingerprints[0]
    assert rows.fingerprint(project, ["series"]) == fingerprints[1]
    imports.add(project, "prices", frame, files=[])
    assert listings.exchanges(project)["IBM"] == "XTSE"
    stated = imports.add(project, "prices", prices("IBM", "XNYS"), files=[], exchange="XPAR")
    assert listings.exchanges(project)["IBM"] == "XPAR"
    imports.undo(project, stated.id)
    assert listings.exchanges(project)["IBM"] == "XTSE"
    with pytest.raises(NewsVolError, match="not an exchange"):
        listings.set_exchange(project, "IBM", "MOON")


def test_a_week_that_fits_any_calendar_follows_the_history_and_like_tickers(project):
    imports.add(project, "prices", prices("7203", "XTKS", slice(-4)), files=[])
    week = pd.concat(prices(ticker, "XTKS", slice(-4, None)) for ticker in ("7203", "598A", "IBM"))
    imports.add(project, "prices", week, files=[])
    assert listings.exchanges(project) == {"7203": "XTKS", "598A": "XTKS", "IBM": "XNYS"}


def test_edits_of_companies_erase_remove_and_undo(project):
    listed = pd.DataFrame({"ticker": ["A", "B", "C"], "name": ["Ay", "Bee", "Cee"], "aliases": "Old"})
    imports.add(project, "companies", listed, files=[])
    edit = companies.save(project, pd.DataFrame({"ticker": ["a", "B", "D"], "name": ["Aye", " ", "Dee"]}))
    edited = rows.read(project, "companies").fillna("-").to_numpy().tolist()
    assert edited == [["A", "Aye", "-"], ["C", "Cee", "Old"], ["D", "Dee", "-"]]
    imports.undo(project, edit.id)
    pd.testing.assert_frame_equal(rows.read(project, "companies"), listed)


def test_mappings_are_saved_by_signature_and_a_broken_file_is_not_overwritten(tmp_path, monkeypatch):
    monkeypatch.setenv("NEWSVOL_CONFIG_DIR", str(tmp_path / "config"))
    assert mappings.find("a") is None
    for signature, zone in (("a", "UTC"), ("日付", "Asia/Tokyo"), ("a", "Europe/London")):
        mappings.save(signature, {"timezone": zone})
    assert mappings.find("a") == {"timezone": "Europe/London"}
    mappings.delete("a")
    assert [saved.signature for saved in mappings.list()] == ["日付"]
    (tmp_path / "config/mappings.json").write_text("[{")
    with pytest.raises(NewsVolError, match="cannot be read"):
        mappings.save("b", {})
    assert (tmp_path / "config/mappings.json").read_text() == "[{"
