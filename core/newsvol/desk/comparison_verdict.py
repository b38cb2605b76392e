"""The tests between runs' daily losses, and the sentence that they give."""

from itertools import combinations

import pandas as pd

from newsvol.evaluation.comparisons import LEVEL, diebold_mariano, holm, p_is


def pairwise_tests(daily: pd.DataFrame, horizon: int) -> pd.DataFrame:
    """Every pair, with the run of lower loss first."""
    means, lines = daily.mean().sort_values(kind="stable"), []
    for better, worse in combinations(means.index, 2):
        gains = (daily[worse] - daily[better]).to_numpy()
        # The test takes a tiny spread for none, so it is given the gains in units of the loss.
        test = diebold_mariano(gains / (means[worse] or 1), horizon)
        saving = 1 - means[better] / means[worse] if means[worse] else 0.0
        lines.append((better, worse, saving, float(test.statistic), float(test.p_differs)))
    tests = pd.DataFrame(lines, columns=["better", "worse", "saving", "statistic", "p"])
    return tests.assign(holm_p=holm(tests["p"].to_numpy())) if len(tests) > 1 else tests


def verdict_of(tests: pd.DataFrame, best: str, numbers: dict[str, int], loss: str, where: str) -> str:
    own = tests[tests["better"] == best]
    if (tests["saving"] < 1e-12).all():
        return (
            f"These runs have the same {loss} on their {where}: what differs does not reach these forecasts."
        )
    if len(tests) == 1:
        test, other = own.iloc[0], numbers[own["worse"].iloc[0]]
        size = f"{test['saving']:.2%}" if test["saving"] >= 1e-4 else "under 0.01%"
        p = p_is(test["p"])
        gap = f"{loss} was {size} lower than run {other}'s on their {where}"
        if test["p"] < LEVEL:
            return f"Run {numbers[best]} did better: its {gap} ({p})."
        return (
            f"Neither run did clearly better: run {numbers[best]}'s {gap}, which chance could explain ({p})."
        )
    opening = f"Run {numbers[best]} had the lowest {loss} on the {where}"
    close = [str(numbers[name]) for name in own.loc[own["holm_p"] >= LEVEL, "worse"]]
    if not close:
        return f"{opening}, and clearly beat each of the others (at most Holm's {p_is(own['holm_p'].max())})."
    rivals = f"run{'s' * (len(close) > 1)} {', '.join(close)}"
    return f"{opening}, but is not clearly better than {rivals} after Holm's correction."
