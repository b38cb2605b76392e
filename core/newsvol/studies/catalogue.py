"""The studies, by the name that the command line uses."""

from importlib import import_module
from importlib.util import find_spec

_PACKAGES = (f"newsvol.studies.{name}" for name in ("topics", "volatility", "vix", "polarity", "headlines"))
_FOUND = (getattr(import_module(package), "STUDY", None) for package in _PACKAGES if find_spec(package))
STUDIES = {study.name: study for study in _FOUND if study}
