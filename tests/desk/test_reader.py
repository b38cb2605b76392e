import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from newsvol.desk.reader import passages
from newsvol.store import words
from newsvol.text.wordlists import builtin_word_list

PIECES = st.sampled_from(["net", "NET", "ｎｅｔ", "loss", "netloss", "修正", "上方", "の", " ", "-", "5"])


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(PIECES, max_size=8).map("".join), st.sampled_from(["net", '"net loss"', "修正", "上方修正", "5"])
)
def test_a_text_is_marked_exactly_when_the_search_finds_it_and_loses_nothing(text, query):
    cut = passages(text, builtin_word_list(), query)
    found = words.contains(words.fold(pa.array([text])), words.phrases(query)[0])[0]
    assert any(passage.sought for passage in cut) == found
    assert "".join(passage.text for passage in cut) == text
