import subprocess
import sys

import pandas as pd
import pytest

from newsvol.store.kinds import NEWS
from newsvol.text.topics import assign_topics, default_topic_rules


def topics_of(rules, **columns):
    return assign_topics(NEWS.conform(pd.DataFrame(columns)), rules).tolist()


@pytest.mark.parametrize(
    ("headline", "topics"),
    [
        ("Acme posts loss", "Earnings"),
        ("Acme to buy Widget; regulators investigate", "M&A; Regulatory"),
        ("Acme sued over patent", "Litigation"),
        ("Broker raises price target on Acme", "Up/downgrades"),
        ("Acme announces buyback", "Financial"),
        ("業績予想の修正に関するお知らせ", "Earnings"),
        ("Acme issues emergency courtesy note", ""),
    ],
)
def test_default_rules(headline, topics):
    assert topics_of(default_topic_rules(), headline=[headline]) == [topics]


def test_a_providers_topic_is_kept_and_a_body_counts_only_without_a_headline():
    found = topics_of(
        {"Oil": "oil"}, headline=["oil", "plain", None], body=[None, "oil", "oil"], topic=["Own", "", None]
    )
    assert found == ["Own", "", "Oil"]


def test_keywords_are_text_and_not_patterns():
    rules = {"A": "(oil, [a-z]+, .*, *, , o.l", "B": "rais* price*, r*, U.S. probe"}
    headlines = ["oil", "anything owl", "Rises", "U.S. probe", "praised prices"]
    assert topics_of(rules, headline=headlines) == ["A", "", "B", "B", ""]


def test_one_keyword_may_serve_two_topics_and_stops_at_a_sentence():
    rules = {"A": "take over", "B": "TAKE OVER"}
    assert topics_of(rules, headline=["to take over", "our take. Over there"]) == ["A; B", ""]
    assert topics_of({}, headline=["to take over"]) == [""]


def test_default_rules_load_without_numpy():
    script = "import sys, newsvol.text.topics as t; t.default_topic_rules(); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
