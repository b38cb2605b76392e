"""Which word list a study reads with."""

from newsvol.errors import NewsVolError, SettingError
from newsvol.studies.dataset import Dataset
from newsvol.text.wordlists import LEARNED_TO, WordList, builtin_word_list, word_list_from

BUILTIN = "builtin"


def choose_word_list(data: Dataset, name: str) -> WordList:
    """The list of that name, else the last one imported, else NewsVol's own.

    A list learned from prices is silent on its own training span, so it is used only when named.
    """
    rows = data.rows("wordlist")
    learned = set(rows.loc[rows["category"] == LEARNED_TO, "name"])
    name = name or next((each for each in reversed(data.names("wordlist")) if each not in learned), BUILTIN)
    if name == BUILTIN:
        return builtin_word_list()
    try:
        return word_list_from(rows, name)
    except NewsVolError as error:
        raise SettingError(
            "word_list", f"{error} Set the word list to '{BUILTIN}' to use NewsVol's own."
        ) from None


def word_list_note(word_list: WordList) -> str:
    note = f"Sentiment comes from the word list '{word_list.name}'."
    if word_list.learned_to:
        note += f" It was learned from prices up to {word_list.learned_to}, so stories until then count as neutral."
    return note
