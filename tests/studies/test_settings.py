import datetime
import tomllib

import pandas as pd
import pytest

from newsvol.errors import SettingError
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.spreadsheets import write_csv, write_excel
from newsvol.studies.volatility.settings import VolatilitySettings


@pytest.mark.parametrize("study", STUDIES.values(), ids=STUDIES)
def test_every_study_has_a_form_and_its_settings_survive_a_file(study):
    for values in ({}, *({"preset": name} for name in study.settings.presets), {"start": "2020-01-02"}):
        settings = study.settings.parse(values)
        assert study.settings.parse(tomllib.loads(settings.to_toml())) == settings
        assert study.settings.parse(settings.model_dump(mode="json")) == settings
    assert all(field.setting.label and field.setting.help for field in study.settings.form())


def test_values_are_read_as_people_type_them():
    typed = {
        "tickers": "aapl, brk-b,AAPL,7203",
        "models": "LHAR",
        "horizons": "5, 1",
        "start": "2010-01-04",
        "end": "",
    }
    settings = VolatilitySettings.parse(typed)
    assert settings.tickers == ("AAPL", "BRK.B", "7203")
    assert (settings.models, settings.horizons) == (("lhar",), (5, 1))
    assert (settings.start, settings.end) == (datetime.date(2010, 1, 4), None)


def test_a_preset_lies_beneath_what_is_set():
    settings = VolatilitySettings.parse({"preset": "paper", "refit_every": "5"})
    assert (settings.refit_every, settings.min_window, settings.penalise_har) == (5, 1000, True)


@pytest.mark.parametrize(
    ("values", "field", "words"),
    [
        ({"ticker": "A"}, "ticker", "Did you mean 'tickers'"),
        ({"models": "lhar,magic"}, "models", "choose from har"),
        ({"models": ""}, "models", "at least one"),
        ({"window": "3"}, "window", "greater than or equal to 50"),
        ({"window": "100"}, "min_window", "longer than the window"),
        ({"interval": "nan"}, "interval", "finite"),
        ({"start": "2012-01-01", "end": "2011-01-01"}, "end", "before the start"),
        ({"start": "01/02/2012"}, "start", "YYYY-MM-DD"),
        ({"start": "20120102"}, "start", "YYYY-MM-DD"),
        ({"preset": "best"}, "preset", "paper"),
    ],
)
def test_a_bad_setting_is_named_with_its_cause(values, field, words):
    with pytest.raises(SettingError, match=words) as raised:
        VolatilitySettings.parse(values)
    assert raised.value.field == field


def test_text_stays_text_in_spreadsheets(tmp_path):
    frame = pd.DataFrame({"headline": ["=SUM(A1)", 'He said "no, 増配"', "@x"], "value": [-1.5, None, 2]})
    write_csv(frame, tmp_path / "a.csv")
    write_excel(frame, tmp_path / "a.xlsx")
    read = pd.read_csv(tmp_path / "a.csv")
    assert read["headline"].tolist() == ["'=SUM(A1)", 'He said "no, 増配"', "'@x"]
    pd.testing.assert_series_equal(read["value"], frame["value"])
    pd.testing.assert_frame_equal(pd.read_excel(tmp_path / "a.xlsx", engine="calamine"), frame)


@pytest.mark.parametrize(("study", "window"), [("volatility", 200), ("vix", 200), ("headlines", 6)])
def test_a_warm_up_may_fill_the_window_but_not_pass_it(study, window):
    parse = STUDIES[study].settings.parse
    assert parse({"window": window, "min_window": window}).min_window == window
    with pytest.raises(SettingError, match=f"longer than the window, {window}"):
        parse({"window": window, "min_window": window + 1})
