"""The studies, by the name that the command line uses."""

from importlib import import_module

from newsvol.errors import NewsVolError
from newsvol.studies.study import Study

# Looked up by name, so that a study which reads its own stored runs does not import the other studies.
STUDIES: dict[str, Study] = {
    name: import_module(f"newsvol.studies.{name}").STUDY
    for name in ("topics", "volatility", "vix", "polarity", "headlines")
}


def study_named(name: str) -> Study:
    if name.lower() not in STUDIES:
        raise NewsVolError(f"There is no study '{name}'. Choose from: {', '.join(STUDIES)}.")
    return STUDIES[name.lower()]
