"""The studies, by the name that the command line uses."""

from importlib import import_module

# Looked up by name, so that a study which reads its own stored runs does not import the other studies.
STUDIES = {
    name: import_module(f"newsvol.studies.{name}").STUDY
    for name in ("topics", "volatility", "vix", "polarity", "headlines")
}
