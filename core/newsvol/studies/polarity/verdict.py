"""The sentence and key figures that open a polarity result.

The verdict rests on one comparison, fixed in advance and apart from any trading rule: whether the first scorer
predicts the first tradable session's abnormal return beyond what day 0's does, one-sided at the 5% level.
"""

import numpy as np
import pandas as pd

from newsvol.evaluation.comparisons import LEVEL, p_is
from newsvol.studies.evidence import Evidence
from newsvol.studies.polarity.settings import TWIN, PolaritySettings
from newsvol.studies.polarity.strategy import FEWEST_SESSIONS
from newsvol.studies.result import Column, Figure


def judge(frames: dict[str, pd.DataFrame], settings: PolaritySettings) -> tuple[str, bool, list[Figure]]:
    """The verdict, whether news helped, and the key figures."""
    model, test = settings.scorers[0], frames["tests"].iloc[0]
    performance = frames["performance"].set_index("model")
    p = p_is(test["p"])
    helped = bool(test["sessions"] >= FEWEST_SESSIONS and test["partial"] > 0 and test["p"] < LEVEL)
    claim = "the next session's abnormal return beyond day 0's move"
    if test["sessions"] < FEWEST_SESSIONS:
        verdict = f"There are too few sessions ({test['sessions']}) to tell whether news helped."
    elif helped:
        unpaid = performance.at[model, "trades"] and performance.at[model, "net"] <= 0
        caveat = ", but the strategy lost after costs" if unpaid else ""
        verdict = f"News helped: scores predicted {claim} ({p}){caveat}."
    else:
        verdict = f"News did not help: scores did not predict {claim} ({p})."

    explained = frames["correlations"].iloc[0]
    counted = "wordlist" in explained and model != "wordlist"
    alpha = frames["alphas"].query("year == 'all'").set_index("model").loc[model]
    dates = frames["forecasts"]["date"]
    return (
        verdict,
        helped,
        [
            Figure(
                "Predicts next session", _shown(test["partial"], "+.3f"), "rank correlation, beyond day 0"
            ),
            Figure(
                f"Explains {settings.label}",
                _shown(explained[model], "+.3f"),
                f"{_shown(explained['wordlist'], '+.3f')} by the word list"
                if counted
                else "rank correlation",
            ),
            Figure(
                "Sharpe ratio, net",
                _shown(performance.at[model, "net_sharpe"], ".2f"),
                f"{_shown(performance.at[TWIN, 'net_sharpe'], '.2f')} without news",
            ),
            Figure(
                "Alpha, gross",
                _shown(alpha["alpha"] / 100, ".3%"),
                f"a day; t = {_shown(alpha['alpha_t'], '.2f')}",
            ),
            Figure("Stock-days", f"{explained['events']:,}", f"{dates.min():%Y-%m} to {dates.max():%Y-%m}"),
        ],
    )


def evidence(frames: dict[str, pd.DataFrame], settings: PolaritySettings) -> Evidence | None:
    model, test, equity = settings.scorers[0], frames["tests"].iloc[0], frames["equity"]
    if test["sessions"] < FEWEST_SESSIONS:
        return None
    measure, returns = (
        Column("Rank correlation", "+.3f"),
        equity[equity["model"] == model].set_index("date")["net"],
    )
    return Evidence(model, TWIN, "scar", measure, test["partial"], test["statistic"], test["p"], returns)


def for_verdict(settings: PolaritySettings) -> PolaritySettings:
    return settings.model_copy(update={"models": tuple(settings.scorers[:1])})


def _shown(value: float, specification: str) -> str:
    return format(value, specification) if np.isfinite(value) else "none"
