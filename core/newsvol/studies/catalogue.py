"""The studies, by the name that the command line uses."""

from newsvol.studies import volatility

STUDIES = {study.name: study for study in (volatility.STUDY,)}
