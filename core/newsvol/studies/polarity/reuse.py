"""Using a finished run's words in other studies."""

from typing import cast

from newsvol.errors import NewsVolError
from newsvol.store import imports, rows
from newsvol.store.project import Project
from newsvol.studies.polarity.settings import PolaritySettings
from newsvol.studies.runs import Run
from newsvol.studies.word_lists import BUILTIN
from newsvol.text.wordlists import LEARNED_TO, WordList, builtin_word_list

WORDS_A_SIDE = 100


def learned_list(run: Run, model: str, name: str) -> WordList:
    """The scorer's strongest terms at each end, in every spelling met, with the last day that they learned from."""
    from newsvol.studies.polarity.lexicon import common

    if model not in set(cast(PolaritySettings, run.settings).scorers) - {"wordlist"}:
        raise NewsVolError("Only a scorer of this run that learns from prices has a list of its own.")
    frames = run.result.frames()
    words = common(frames["lexicon"][frames["lexicon"]["model"] == model])
    positive, negative = (
        frozenset(side["spellings"].str.lower().str.split("|").explode())
        for side in (
            words[words["weight"] > 0].head(WORDS_A_SIDE),
            words[words["weight"] < 0].tail(WORDS_A_SIDE),
        )
    )
    if not positive | negative:
        raise NewsVolError("This scorer gave no word a weight.")
    return WordList(name.strip(), positive, negative, frames["fits"]["learned_to"].iloc[-1].date())


def save_list(project: Project, run: Run, model: str, name: str) -> WordList:
    """Add the learned list to the project, as an import that can be undone. It replaces only another learned one."""
    word_list = learned_list(run, model, name)
    if not word_list.name:
        raise NewsVolError("Give the list a name.")
    namesake = rows.read(project, "wordlist", word_list.name)
    imported = len(namesake) and LEARNED_TO not in set(namesake["category"])
    if imported or word_list.name in (BUILTIN, builtin_word_list().name):
        raise NewsVolError(f"'{word_list.name}' is the name of another list. Choose a different one.")
    note = f"Learned from prices up to {word_list.learned_to}. Studies apply it only to later stories."
    imports.add(project, "wordlist", word_list.rows(), files=[f"Polarity run {run.record.id}"], notes=[note])
    return word_list
