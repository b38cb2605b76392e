import csv
import errno
import shlex
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import pandas as pd
import pyarrow.csv
import pytest

from awkward import NAME, TEXT
from newsvol.cli.arguments import typed_settings
from newsvol.errors import NewsVolError
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.folders import write_result
from newsvol.studies.plots import Curves, HeatMap, Ranking, Trace
from newsvol.studies.repeating import repeat_command
from newsvol.studies.result import Column, Result, Table
from newsvol.studies.spreadsheets import write_table

TEXTS = [TEXT, "{=SUM(A1)}", "+1", "@x", "https://example.com", "[1] *two*\nlines"]
TABLE = Table(
    f"{TEXT}\n\\input{{y}}",
    pd.DataFrame({"headline": TEXTS, "gain": -0.123456789}),
    {"headline": Column(TEXT), "gain": Column("Gain, %", ".1%")},
)


def test_no_cell_or_heading_of_a_csv_file_is_a_formula(tmp_path):
    write_table(TABLE, tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(encoding="utf-8", newline="") as file:
        heading, *lines = csv.reader(file)
    assert heading == [f"'{TEXT}", "Gain, %"]
    assert [line[0] for line in lines] == [f"'{TEXT}", "{=SUM(A1)}", "'+1", "'@x", *TEXTS[4:]]
    assert lines[0][1] == "-0.123456789"


def test_a_workbook_holds_the_very_text_and_no_formula_or_link(tmp_path):
    write_table(TABLE, tmp_path / "t.xlsx")
    cells = pd.read_excel(tmp_path / "t.xlsx", engine="calamine")
    assert cells.to_dict("list") == {TEXT: TEXTS, "Gain, %": [-0.123456789] * 6}
    with zipfile.ZipFile(tmp_path / "t.xlsx") as book:
        sheet = ElementTree.fromstring(book.read("xl/worksheets/sheet1.xml"))
    assert not sheet.findall(".//{*}f") + sheet.findall(".//{*}hyperlink")


def test_latex_is_escaped(tmp_path):
    write_table(TABLE, tmp_path / "t.tex")
    escaped = (
        r"""=SUM(A1) \textless{}img src=x\textgreater{} "a" 'b' \$x\$ \textbackslash{}input\{x\} """
        r"5\% R\&D NEAR(c{*} -d) 決算"
    )
    lines = (tmp_path / "t.tex").read_text("utf-8").splitlines()
    assert lines[1:6] == [
        r"\begin{tabular}{lr}",
        r"\toprule",
        escaped + r" & Gain, \% \\",
        r"\midrule",
        escaped + r" & $-$12.3\% \\",
    ]
    assert lines[-3:] == [r"{[}1] {*}two{*} lines & $-$12.3\% \\", r"\bottomrule", r"\end{tabular}"]


def test_a_time_without_a_zone_keeps_its_clock(tmp_path):
    frame = pd.DataFrame(
        {"day": pd.to_datetime(["2024-01-02", None]), "at": pd.Timestamp("2024-01-02 09:30")}
    )
    write_table(Table("", frame), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text().splitlines()[1].startswith("2024-01-02,2024-01-02 09:30:00")


@pytest.mark.parametrize(
    ("plot", "times"),
    [
        (Curves(NAME, Column(NAME), Column(NAME), [Trace(NAME, pd.Series([1, 2]))], f"{NAME}\x00"), 5),
        (Ranking(NAME, Column(NAME), pd.Series({NAME: 1.0})), 3),
        (HeatMap(NAME, NAME, NAME, Column(NAME), pd.DataFrame({"$a$": [1.0, None]})), 4),
    ],
)
def test_the_text_of_a_plot_is_neither_markup_nor_mathematics(plot, times, tmp_path):
    plot.save(tmp_path / "p.svg")
    texts = [each.text for each in ElementTree.parse(tmp_path / "p.svg").iterfind(".//{*}text")]
    assert texts.count(NAME) == times


def test_a_full_disk_leaves_the_earlier_files(tmp_path, monkeypatch):
    def fill(table, file, options):
        raise OSError(errno.ENOSPC, "No space left on device")

    result = Result("Earlier.", None, [], {"old": TABLE, "both": TABLE}, [], [])
    write_result(result, tmp_path)
    before = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    later = replace(result, verdict="Later.", tables={"both": TABLE})
    with monkeypatch.context() as patch:
        patch.setattr(pyarrow.csv, "write_csv", fill)
        for write in (
            lambda: write_table(TABLE, tmp_path / "both.csv"),
            lambda: write_result(later, tmp_path),
        ):
            with pytest.raises(NewsVolError, match="No space") as failure:
                write()
            assert ".newsvol-" not in str(failure.value)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before
    write_result(later, tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"both.csv", "summary.json"}


@pytest.mark.parametrize("study", STUDIES.values(), ids=STUDIES)
def test_the_command_gives_back_the_project_and_the_settings(study):
    changes = {"tickers": "A,BRK.B", "start": "2020-02-03", "seed": 4}
    changes |= {"word_list": TEXT} if "word_list" in study.settings.model_fields else {}
    for preset in (None, *study.settings.presets):
        settings = study.settings.parse(changes | {"preset": preset})
        words = shlex.split(repeat_command("/my $HOME's/a.newsvol", study.name, settings))
        assert words[:4] == ["newsvol", "run", "/my $HOME's/a.newsvol", study.name]
        assert set(words[4::2]) == {"--set"}
        assert study.settings.parse(typed_settings(None, words[5::2])) == settings


def test_what_set_cannot_spell_goes_by_the_settings_file():
    settings = STUDIES["volatility"].settings.parse({"topic_rules": {"Deals": "merger, bid"}})
    assert repeat_command("a", "volatility", settings) == "newsvol run a volatility --settings settings.toml"
