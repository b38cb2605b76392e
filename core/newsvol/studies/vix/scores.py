"""Losses, tests and the topics' contributions. A probability's squared error is its Brier score."""

import numpy as np
import pandas as pd

from newsvol.evaluation.classification import auc, reliability, roc_curve
from newsvol.evaluation.comparisons import Comparison, clark_west_gains, diebold_mariano
from newsvol.studies.vix.settings import BASELINES, MODELS, TARGETS, TWINS, parts_of

CALIBRATION_BINS = 8
_TESTS = ["target", "model", "against", "saving", "statistic", "p", "clark_west_p"]


def by_model(forecasts: pd.DataFrame, target: str) -> pd.DataFrame:
    """By date: a column of forecasts for each model, and `actual` if the rows have it."""
    rows = forecasts[forecasts["target"] == target]
    wide = rows.pivot(index="date", columns="model", values="forecast")
    wide = wide[[model for model in MODELS if model in wide]]
    return wide.assign(actual=rows.groupby("date")["actual"].first()) if "actual" in rows else wide


def losses(record: pd.DataFrame) -> pd.DataFrame:
    return record.drop(columns="actual").sub(record["actual"], axis=0) ** 2


def scored_targets(forecasts: pd.DataFrame) -> list[str]:
    scored = set(forecasts["target"].unique())
    return [target for target in TARGETS if target in scored]


def score(frames: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    records = {
        target: by_model(frames["forecasts"], target) for target in scored_targets(frames["forecasts"])
    }
    rises = [
        (target, model, record["actual"].to_numpy(), record[model].to_numpy())
        for target, record in records.items()
        for model in record.columns.drop("actual")
        if parts_of(target)[0] == "rise"
    ]
    tests = [test for target, record in records.items() for test in _tests(target, record)]
    return {
        "accuracy": pd.concat([_accuracy(*each) for each in records.items()], ignore_index=True),
        "tests": pd.DataFrame(tests, columns=_TESTS),
        "roc": pd.concat([_roc(*each) for each in rises], ignore_index=True),
        "calibration": pd.concat([_calibration(*each) for each in rises], ignore_index=True),
        "drivers": _drivers(frames["contributions"], records, frames["topics"]),
    }


def compare(record: pd.DataFrame, model: str, against: str, horizon: int) -> tuple[float, Comparison]:
    """The share of the other's loss that the model saves, and the Diebold-Mariano test of it."""
    loss = losses(record)
    gains, base = (loss[against] - loss[model]).to_numpy(), loss[against].mean()
    return gains.mean() / base if base else 0.0, diebold_mariano(gains, horizon)


def _accuracy(target: str, record: pd.DataFrame) -> pd.DataFrame:
    """A hit is a call of the right direction. A forecast of no change calls no rise."""
    kind, loss = parts_of(target)[0], losses(record)
    forecasts, rose = record[loss.columns], record["actual"] > 0
    calls = forecasts > (0.5 if kind == "rise" else 0)
    rows = pd.DataFrame(
        {
            "target": target,
            "nobs": len(record),
            "mse": loss.mean(),
            "relative": loss.mean() / loss[BASELINES[kind]].mean(),
            "mae": np.sqrt(loss).mean(),
            "hits": calls.eq(rose, axis=0).mean(),
            "auc": forecasts.apply(lambda own: auc(rose.to_numpy(), own.to_numpy())),
        }
    )
    return rows.rename_axis("model").reset_index()[["target", "model", *rows.columns[1:]]]


def _tests(target: str, record: pd.DataFrame) -> list[tuple[object, ...]]:
    kind, horizon = parts_of(target)
    tests: list[tuple[object, ...]] = []
    for model in [model for model in TWINS if model in record]:
        for against in [other for other in (TWINS[model], BASELINES[kind], "har") if other in record]:
            saving, test = compare(record, model, against, horizon)
            adjusted = clark_west_gains(*(record[name].to_numpy() for name in ("actual", against, model)))
            nested = np.nan if against == "har" else float(diebold_mariano(adjusted, horizon).p_better)
            tests.append(
                (target, model, against, saving, float(test.statistic), float(test.p_better), nested)
            )
    return tests


def _roc(target: str, model: str, actual: np.ndarray, forecast: np.ndarray) -> pd.DataFrame:
    false, true = roc_curve(actual, forecast)
    return pd.DataFrame({"target": target, "model": model, "false_rate": false, "true_rate": true})


def _calibration(target: str, model: str, actual: np.ndarray, forecast: np.ndarray) -> pd.DataFrame:
    # A forecast can stand still for months. Breaking its ties keeps the bins equal, so none rests on a few days.
    untied = forecast + 1e-12 * np.arange(len(forecast))
    bins = reliability(actual, untied, CALIBRATION_BINS).set_axis(["chance", "rose", "nobs"], axis=1)
    return pd.DataFrame({"target": target, "model": model, **bins})


def _drivers(
    contributions: pd.DataFrame, records: dict[str, pd.DataFrame], topics: pd.DataFrame
) -> pd.DataFrame:
    """Each topic's mean absolute effect, and its part in the fall of the loss from the twin's.

    With e0 and e1 the errors without and with topics, e0² - e1² = (sum of effects) (e0 + e1).
    """
    names, drivers = topics.set_index("topic")["name"], []
    for target, record in records.items():
        for model in [model for model in TWINS if model in record]:
            own = contributions[(contributions["target"] == target) & (contributions["model"] == model)]
            effects = (
                own.pivot(index="date", columns="topic", values="effect").reindex(record.index).fillna(0)
            )
            without, with_topics = (record["actual"] - record[each] for each in (TWINS[model], model))
            size = effects.abs().mean()
            rows = pd.DataFrame(
                {
                    "target": target,
                    "model": model,
                    "topic": effects.columns,
                    "name": names[effects.columns].array,
                    "size": size,
                    "part": size / size.sum(),
                    "saving": effects.mul(without + with_topics, axis=0).sum() / (without**2).sum(),
                }
            )
            drivers.append(rows.sort_values("size", ascending=False, kind="stable"))
    columns = ["target", "model", "topic", "name", "size", "part", "saving"]
    return pd.concat(drivers, ignore_index=True) if drivers else pd.DataFrame(columns=columns)
