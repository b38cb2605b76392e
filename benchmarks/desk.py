"""Time every feature through the window, the command line and Python, on simulated data of three sizes.

    python benchmarks/desk.py [--size demo desk tenfold] [--interface ...] [--feature ...] [--work FOLDER]

The desk has 500 stocks, 15 years and a million stories; `tenfold` has ten times its stories. Each feature runs in a
new process, with no cached result and with compiled kernels. CPU time and peak memory (PSS, sampled up to ten times a
second) are those of the whole process tree. A stall is the longest gap between ticks of a 5 ms timer in the window.
Linux only; without a screen, run it under `xvfb-run`.
"""

import argparse
import sys
import tempfile
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path

from desk_parts.trial import INQUIRIES, STUDIES, Step, Trial, run

SIZES = ("demo", "desk", "tenfold")
INTERFACES = ("peer", "command", "python", "window")
# In the order that they run in: `panes` comes last, so that it has results to show.
FEATURES = {
    "start": ("peer", "command"),
    "import": INTERFACES,
    "search": ("peer", "python", "window"),
    "text": ("peer", "python"),
    "health": ("python", "window"),
    "export": ("command", "python"),
    "plot": ("window",),
    **dict.fromkeys(STUDIES + INQUIRIES, INTERFACES[1:]),
    "panes": ("window",),
}
AT_TENFOLD, ONLY_ONCE = ("import", "search", "text"), ("start", "plot")
HEADINGS = ("Size", "Work", "Through", "Time, s", "CPU, s", "Peak, MB", "Stall (its CPU), ms", "Beside")


def call(module: str, function: str, trial: Trial) -> None:
    """A trial's process imports only what it uses."""
    getattr(import_module(f"desk_parts.{module}"), function)(trial)


def interfaces_for(size: str, feature: str, wanted: list[str]) -> list[str]:
    if (size == "tenfold" and feature not in AT_TENFOLD) or (size != "demo" and feature in ONLY_ONCE):
        return []
    chosen = [interface for interface in FEATURES[feature] if interface in wanted]
    return chosen[-1:] if size == "desk" and feature in STUDIES + INQUIRIES else chosen


def studies_behind(feature: str) -> set[str]:
    return set(STUDIES) if feature == "outlook" else {"polarity" if feature in INQUIRIES else feature}


def prepare(function: str, trial: Trial) -> list[Step]:
    steps = list(run(partial(call, "preparation", function), trial))
    if any(step.failed for step in steps):
        sys.exit(f"Could not prepare the {trial.size}.")
    return steps


def print_row(size: str, interface: str, step: Step, earlier: dict[tuple[str, str, str], Step]) -> None:
    beside = ["FAILED" if step.failed else step.note]
    if interface != "peer" and (peer := earlier.get((size, step.name, "peer"))):
        beside.append(f"{peer.elapsed / step.elapsed:.1f}x as fast as {peer.note}")
    if size == "tenfold" and (desk := earlier.get(("desk", step.name, interface))):
        beside.append(f"{step.elapsed / desk.elapsed:.1f}x the desk's time")
    stall = "" if step.stall is None else f"{1000 * step.stall:.0f} ({1000 * step.stall_cpu:.0f})"
    costs = (f"{step.elapsed:.2f}", f"{step.cpu:.2f}", f"{step.megabytes:,.0f}", stall)
    print(
        "|",
        " | ".join((size, step.name, interface, *costs, "; ".join(filter(None, beside)))),
        "|",
        flush=True,
    )


def main(options: argparse.Namespace, work: Path) -> int:
    print("|", " | ".join(HEADINGS), "|\n" + "|---" * len(HEADINGS) + "|", flush=True)
    steps: dict[tuple[str, str, str], Step] = {}
    cold = set(STUDIES)
    for size in sorted(options.size, key=SIZES.index):
        for needed in ("desk", size) if size == "tenfold" else (size,):
            if not (trial := Trial(needed, "", work, options.workers)).project.exists():
                prepare("make_project", trial)
        for feature in sorted(options.feature, key=list(FEATURES).index):
            trial = Trial(size, feature, work, options.workers)
            for interface in interfaces_for(size, feature, options.interface):
                for study in cold & studies_behind(feature):
                    cold.remove(study)
                    prepare("warm_kernels", replace(trial, feature=study))
                if feature in INQUIRIES and not trial.runs:
                    trial = replace(trial, runs=tuple(map(int, prepare("make_runs", trial)[0].note.split())))
                for step in run(partial(call, interface, "act"), trial):
                    print_row(size, interface, step, steps)
                    steps[size, step.name, interface] = step
    return int(any(step.failed for step in steps.values()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for option, choices in (("--size", SIZES), ("--interface", INTERFACES), ("--feature", tuple(FEATURES))):
        parser.add_argument(
            option, nargs="+", choices=choices, default=choices, metavar="", help=", ".join(choices)
        )
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--work", type=Path, help="keep the files, projects and runs here between calls")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.work or Path(temporary)).absolute()
        folder.mkdir(parents=True, exist_ok=True)
        sys.exit(main(options, folder))
