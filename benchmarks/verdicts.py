"""How often each forecasting study says that news helped, on simulated markets with and without effects.

    python benchmarks/verdicts.py [FIRST_SEED LAST_SEED] [--study NAME]...

Every seed gives a market without effects, and every fourth a market with them too. The markets are the demo
at full size and the settings are the defaults, less the models that the verdict does not read. No seed from
1000 on was used to tune a study. The exit status is 1 if a study says so too often or too seldom.
"""

import argparse
import sys
import time

import pandas as pd

from newsvol.demo import simulate
from newsvol.jobs.progress import Progress
from newsvol.market.returns import with_reference_close
from newsvol.store.kinds import KINDS
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.dataset import Dataset

FORECASTING = [name for name, study in STUDIES.items() if study.forecasts]
MOST_FALSE_ALARMS, FEWEST_FINDS = 5 / 40, 9 / 10


def demo(seed: int, effect: bool) -> Dataset:
    """The demo as a project would give it."""
    simulated = simulate(seed, effect)
    frames = {name: simulated.get(name, kind.empty()) for name, kind in KINDS.items()}
    prices = frames["prices"].sort_values(["ticker", "date"], ignore_index=True)
    returns = prices["adj_close"].fillna(prices["close"]).groupby(prices["ticker"]).pct_change()
    return Dataset.from_frames(frames | {"prices": with_reference_close(prices.assign(ret=returns))}, {})


def verdicts(seed: int, effect: bool, names: list[str]) -> dict[str, bool]:
    data, helped = demo(seed, effect), {}
    line = f"seed {seed}, {'effects  ' if effect else 'no effect'}"
    for name in names:
        study, began = STUDIES[name], time.process_time()
        settings = study.for_verdict(study.settings())
        result = study.run(data, settings, Progress())
        evidence = study.evidence(result.frames(), settings)
        assert evidence, result.verdict
        helped[name] = bool(result.news_helped)
        seconds = time.process_time() - began
        line += f" | {name} {'yes' if helped[name] else 'no '} p={evidence.p:.3f} {seconds:4.1f} s"
    print(line, flush=True)
    return helped


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("first", type=int, nargs="?", default=1000)
    parser.add_argument("last", type=int, nargs="?", default=1039)
    parser.add_argument("--study", action="append", choices=FORECASTING)
    asked = parser.parse_args()
    said = pd.DataFrame(
        {"effect": effect} | verdicts(seed, effect, asked.study or FORECASTING)
        for seed in range(asked.first, asked.last + 1)
        for effect in (False, True)
        if not effect or seed % 4 == 0
    )
    missed = False
    for effect, own in said.groupby("effect"):
        for name, helped in own.drop(columns="effect").items():
            met = helped.mean() >= FEWEST_FINDS if effect else helped.mean() <= MOST_FALSE_ALARMS
            missed |= not met
            kind = "with effects" if effect else "without effects"
            print(f"{name}: news helped in {helped.sum()} of {len(own)} {kind}{'' if met else ': MISSED'}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
