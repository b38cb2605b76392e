import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsvol.store.kinds import COMPANIES
from newsvol.text.names import mask_names, tag_stories

LISTED = COMPANIES.conform(
    pd.DataFrame(
        [
            ("AAPL", "APPLE INC", None),
            ("TGT", "Target Corp.", None),
            ("F", "Ford Motor Co", "Ford"),
            ("GM", "General Motors Company", "GM"),
            ("T", "AT&T Inc.", None),
            ("PG", "The Procter & Gamble Company", "P&G"),
            ("MCD", "McDonald's Corporation", None),
            ("MMM", "3M Co", None),
            ("BBY", "Best Buy Co., Inc.", None),
            ("GS", "Goldman Sachs Group, Inc.", "Goldman; GS Bank"),
            ("ALL", "Allstate Corp", None),
            ("IBM", None, None),
            ("NDAQ", "Nasdaq, Inc.", None),
            ("NESN.SW", "Nestlé S.A.", None),
            ("7203", "トヨタ自動車株式会社", "トヨタ"),
            ("9434", "ソフトバンク", None),
            ("9984", "ソフトバンクグループ", None),
            ("8267", "イオン", None),
            ("9602", "東宝", None),
            ("9166", "ＧＥＮＤＡ", None),
        ],
        columns=["ticker", "name", "aliases"],
    )
)
TAGGED = {
    "Apple's iPhone hurts Ford and GM": "AAPL F GM",
    "an apple a day; pineapple; Applebee": "",
    "Target cuts forecast": "TGT",
    "Shoppers desert Target": "TGT",
    "Fed misses its target": "",
    "Analyst Lifts Price Target On Apple": "AAPL",
    "Target price lifted": "",
    "Why Target Shares Fell": "TGT",
    "the best buy of the year": "",
    "Grade F for T cells, 5 gm, ALL of it": "",
    "Buy $F and sell (NYSE: T)": "F T",
    "Maker (NASDAQ: AAPL) gains": "AAPL",
    "IBM gains": "IBM",
    "Procter and Gamble, AT&T, McDonald’s and Nestle": "MCD NESN.SW PG T",
    "3M pays": "MMM",
    "A $3M fine in 7203 cases": "",
    "Goldman Sachs hires": "GS",
    "トヨタ自動車とソフトバンクグループが提携": "7203 9984",
    "リチウムイオン電池と関東宝石": "",
    "株式会社東宝、イオンと提携": "8267 9602",
    "トヨタ、イオン・ソフトバンク": "7203 8267 9434",
    "GENDA売上速報とＡｐｐｌｅ": "9166 AAPL",
}


def test_tags():
    assert dict(zip(TAGGED, tag_stories(pd.Series(list(TAGGED)), LISTED), strict=True)) == TAGGED


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Apple Inc. sues Ford Motor Co (F)", "[company]. sues [company] ([company])"),
        ("🙂 Goldman Corp's target", "🙂 [company]'s target"),
        ("トヨタ自動車株式会社の決算", "[company]の決算"),
        ("nothing here", "nothing here"),
    ],
)
def test_masks(text, masked):
    assert mask_names(pd.Series([text]), LISTED).tolist() == [masked]


def test_the_index_and_missing_texts_are_kept():
    texts = pd.Series(["Apple", None], index=[7, 7])
    assert tag_stories(texts, LISTED).tolist() == ["AAPL", ""]
    pd.testing.assert_series_equal(mask_names(texts, LISTED), pd.Series(["[company]", None], [7, 7], "str"))


def test_the_end_of_one_story_does_not_mark_the_start_of_the_next():
    assert (
        tag_stories(pd.Series(["Ford", "F", "in $", "T", "NYSE:", "T"]), LISTED).tolist() == ["F"] + [""] * 5
    )


def test_no_companies_or_no_texts():
    assert tag_stories(pd.Series(["Apple", ""]), COMPANIES.empty()).tolist() == ["", ""]
    assert mask_names(pd.Series([""]), LISTED).tolist() == [""]
    assert tag_stories(pd.Series([], dtype="str"), LISTED).empty


PIECES = st.sampled_from(
    ["Target", "Shares", "Best", "Buy", "NYSE:", "F", "Ford", "Inc", "イオン", "ア", "$"]
)


@settings(max_examples=15)
@given(st.lists(st.lists(PIECES | st.text(max_size=3), max_size=4).map(" ".join), min_size=2, max_size=5))
def test_a_story_is_read_alike_whatever_stands_beside_it(texts):
    for read in (tag_stories, mask_names):
        assert read(pd.Series(texts), LISTED).tolist() == [read(pd.Series([t]), LISTED)[0] for t in texts]
