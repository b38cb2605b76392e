"""Tables with a column for each run."""

from dataclasses import replace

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
    """Of different studies, only the settings that all have."""
    settings = {name: run.settings for name, run in runs.items()}
    first, *others = settings.values()
    keys = [key for key, _ in first if all(key in type(other).model_fields for other in others)]
    lines = {
        name: {"Study": STUDIES[run.record.study].title, "Data fingerprint": run.record.fingerprint}
        | {label_of(first, key): in_words(settings[name], key, [first, *others]) for key in keys}
        for name, run in runs.items()
    }
    table = _side_by_side("Settings that differ", "setting", lines, runs)
    return replace(
        table, frame=table.frame[table.frame[list(runs)].nunique(axis=1) > 1].reset_index(drop=True)
    )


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
