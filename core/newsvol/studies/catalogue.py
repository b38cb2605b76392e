"""The studies, by the name that the command line uses."""

from newsvol.studies import headlines, polarity, topics, vix, volatility

STUDIES = {package.STUDY.name: package.STUDY for package in (topics, volatility, vix, polarity, headlines)}
