"""Tables with a column for each run."""

import pandas as pd

from newsvol.studies.catalogue import STUDIES
from newsvol.studies.result import Column, Table
from newsvol.studies.runs import Run
from newsvol.studies.setting_words import in_words, label_of


def by_run(title: str, frame: pd.DataFrame, runs: dict[str, Run], format: str = "") -> Table:
    return Table(
        title, frame, {name: Column(run.record.title, format) for name, run in runs.items() if name in frame}
    )


def _side_by_side(title: str, heading: str, lines: dict[str, dict[str, str]], runs: dict[str, Run]) -> Table:
    return by_run(title, pd.DataFrame(lines, dtype="str").fillna("").rename_axis(heading).reset_index(), runs)


def differing_settings(runs: dict[str, Run]) -> Table:
    """Of different studies, only the settings that mean the same in all."""
    settings = [run.settings for run in runs.values()]
    shared = set.intersection(*({(key, label_of(own, key)) for key, _ in own} for own in settings))
    keys = [
        key
        for key, value in settings[0]
        if (key, label_of(settings[0], key)) in shared and any(getattr(own, key) != value for own in settings)
    ]
    studies = {run.record.study for run in runs.values()}
    lines: dict[str, dict[str, str]] = {name: {} for name in runs}
    for (name, run), own in zip(runs.items(), settings, strict=True):
        if len(studies) > 1:
            lines[name]["Study"] = STUDIES[run.record.study].title
        elif any(other.record.fingerprint != run.record.fingerprint for other in runs.values()):
            lines[name]["Data fingerprint"] = run.record.fingerprint
        lines[name] |= {label_of(own, key): in_words(own, key, settings) for key in keys}
    return _side_by_side("Settings that differ", "setting", lines, runs)


def key_figures(runs: dict[str, Run]) -> Table:
    lines = {
        name: (
            {}
            if run.result.news_helped is None
            else {"News helped": "Yes" if run.result.news_helped else "No"}
        )
        | {
            figure.label: f"{figure.value} ({figure.beside})" if figure.beside else figure.value
            for figure in run.result.figures
        }
        for name, run in runs.items()
    }
    return _side_by_side("Key figures", "figure", lines, runs)
