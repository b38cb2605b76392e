import numpy as np
import pandas as pd

from newsvol.features.subjects import learn_names, places_of_learned, places_of_listed, relevance
from newsvol.jobs.progress import Progress
from newsvol.text.terms import split_terms

FIRMS = ["Kiln", "Ferry", "Orchard", "Lantern"]
EVERYTHING = slice(None)


def test_tags_give_away_names_and_no_ordinary_word():
    texts = [f"{firm} {news}" for firm in FIRMS for news in ("profit rises", "sales fall") * 6]
    terms = split_terms(pd.Series([*texts, "Profit talk: Ferry sues Kiln"]))
    names = learn_names(terms.counts(), np.arange(48), np.repeat(np.arange(4), 12), 4)
    assert {terms.readable[term]: FIRMS[stock] for term, stock in zip(*names.nonzero(), strict=True)} == {
        firm.lower(): firm for firm in FIRMS
    }
    assert places_of_learned(terms.take([48, 48, 48]), np.arange(3), names).tolist() == [4, 2, np.inf]


def test_a_story_counts_most_for_the_firm_that_it_names_first():
    companies = pd.DataFrame({"ticker": ["A", "B", "C"], "name": FIRMS[:3], "aliases": ""})
    headlines = pd.Series(["Ferry sues Kiln", "Shares slip"])
    story, tickers = np.array([0, 0, 0, 1, 1]), pd.Index(list("ABCAB"))
    listed = places_of_listed(headlines, story, tickers, companies, Progress())
    kiln, ferry, orchard, *unnamed = relevance(
        story, np.array([3, 3, 3, 2, 2]), listed, np.full(5, np.inf), EVERYTHING
    )
    assert ferry == 1 > kiln > orchard > unnamed[0] == unnamed[1] > 0


def test_where_titles_never_name_their_issuer_every_tag_counts_in_full():
    nowhere = np.full(3, np.inf)
    assert relevance(np.array([0, 0, 1]), np.array([2, 2, 1]), nowhere, nowhere, EVERYTHING).tolist() == [
        1,
        1,
        1,
    ]
