import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsvol.errors import NewsVolError
from newsvol.store import companies, imports, news, rows
from newsvol.store.news import NewsFilter
from newsvol.store.project import Project

TEXTS = [
    "Bank profit rises, NOT falls",
    "Profit warning at bank-owned AT&T unit",
    "Bankers near deal worth 50% (c++)",
    "２０２６年３月期　決算短信〔ＩＦＲＳ〕",
    "業績予想の修正とＡＢＣ社のﾆｭｰｽ",
    "Nestlé's CAFÉ",
]


def add(project, **columns):
    frame = pd.DataFrame(columns)
    times = pd.date_range("2020-01-30", periods=len(frame), freq="D", tz="UTC")
    return imports.add(project, "news", frame if "date" in frame else frame.assign(time=times), files=[])


@pytest.fixture(scope="module", params=["headline", "body"])
def texts(request, tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("texts") / "test.newsvol")
    add(project, **{"headline": "-", request.param: TEXTS}, importance=range(len(TEXTS)))
    return project


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("BANK", [0, 1]),
        ("profit bank", [0, 1]),
        ('"bank profit"', [0]),
        ("“profit warning", [1]),
        ('"rises not"', [0]),
        ("bank NOT falls", [0]),
        ("bank OR deal", []),
        ("near(deal)", [2]),
        ("at&t", [1]),
        ("50% c++", [2]),
        ("ban", []),
        ("決算", [3]),
        ("算決", []),
        ("2026年 ifrs", [3]),
        ("ａｂｃ社", [4]),
        ("予想の修正 ニュース", [4]),
        ("café nestlé", [5]),
        ('\' ; -- * ""', [0, 1, 2, 3, 4, 5]),
    ],
)
def test_headlines_and_bodies_are_searched_alike(texts, query, found):
    assert news.search(texts, NewsFilter(query), newest_first=False)["importance"].tolist() == found


@given(st.text(max_size=12) | st.text("\"'*^:()[]{}\\.+-_%\0 ANDOR決ー・゙", max_size=12))
def test_no_query_breaks_the_search_and_more_words_never_find_more(texts, query):
    assert set(news.search(texts, NewsFilter(f"bank {query}"))["importance"]) <= {0, 1}


def test_a_pasted_book_is_refused(texts):
    with pytest.raises(NewsVolError, match="at most"):
        news.count(texts, NewsFilter("決" * 1000))


def test_words_may_be_spread_over_headline_and_body(project):
    add(project, headline=["Bank profit", "Bank"], body=["Rates rose", "Rates fell"])
    assert news.search(project, NewsFilter("profit rates"))["body"].tolist() == ["Rates rose"]


def test_filters_pages_and_counts_agree_with_a_plain_selection(project):
    random = np.random.default_rng(0)
    choices = {
        "headline": ["oil up", "oil down", "gold up"],
        "tickers": ["", "A", "AA", "A B"],
        "source": ["Wire", "Paper", None],
        "topic": ["Deals", "Deals; Legal", None],
    }
    add(project, **{column: random.choice(values, 400) for column, values in choices.items()})
    stories = rows.read(project, "news")
    after, until = pd.Timestamp("2020-03-01 09:00", tz="Asia/Tokyo"), pd.Timestamp("2021-01-01", tz="UTC")
    wanted = NewsFilter("oil", ["A", ""], ["Wire"], ["Deals"], after, until)
    expected = stories[
        stories["headline"].str.contains("oil")
        & (stories["tickers"] != "AA")
        & (stories["source"] == "Wire")
        & stories["topic"].notna()
        & stories["time"].between(after, until, inclusive="left")
    ]
    assert news.count(project, wanted) == len(expected) > 20
    pd.testing.assert_frame_equal(news.search(project, wanted, offset=5, limit=9), expected[::-1][5:14])
    assert news.timeline(project, wanted)["date"].tolist() == expected["time"].dt.tz_localize(None).tolist()
    legal = (expected["topic"] != "Deals").sum()
    assert news.facets(project, wanted) == news.Facets(
        {"Wire": len(expected)}, {"Deals": len(expected), "Legal": legal}
    )
    assert set(rows.read(project, "news", "A")["tickers"]) == {"A", "A B"}


@pytest.mark.parametrize("zone", ["UTC", "America/Los_Angeles", "Asia/Tokyo"])
def test_a_dated_story_is_found_on_its_date_in_any_zone(project, zone):
    add(project, date=pd.date_range("2020-01-01", periods=3), headline=["a", "b", "c"])
    day = NewsFilter(after=pd.Timestamp("2020-01-02", tz=zone), until=pd.Timestamp("2020-01-03", tz=zone))
    assert news.search(project, day)["headline"].tolist() == ["b"]


def test_ids_outlive_other_imports_and_never_pass_to_another_story(project):
    first = add(project, headline=["a", "b"])
    ids = list(rows.read(project, "news").index)
    add(project, headline=["c", "b"], tickers="T")
    assert news.by_ids(project, ids[::-1])["headline"].tolist() == ["b", "a"]
    imports.undo(project, first.id)
    assert news.by_ids(project, ids)["headline"].tolist() == ["b"]


def test_tagging_reaches_only_untagged_stories_and_can_be_undone(project):
    stories = add(
        project,
        headline=["Quellix wins order", "Quellix sued", "Order won", "Rain"],
        tickers=["", "OWN", "", ""],
        body=[None, None, "The order went to Quellix.", None],
    )
    with pytest.raises(NewsVolError, match="no company names"):
        news.tag_untagged(project)
    companies.save(project, pd.DataFrame({"ticker": ["QLX"], "name": ["Quellix Inc"]}))
    untagged = rows.fingerprint(project, ["news"])
    tagging = news.tag_untagged(project)
    assert rows.read(project, "news")["tickers"].tolist() == ["QLX", "OWN", "QLX", ""]
    assert (tagging.added, tagging.updated) == (0, 2)
    assert rows.fingerprint(project, ["news"]) != untagged
    imports.undo(project, tagging.id)
    assert rows.fingerprint(project, ["news"]) == untagged
    news.tag_untagged(project)
    imports.undo(project, stories.id)
    assert news.count(project) == 0
