"""One feature through one interface, in a process of its own, and what each of its steps cost."""

import multiprocessing
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from pathlib import Path

import psutil

SAMPLE_SECONDS = 0.1
# Reading the memory map of a large process is dear, and must not take more of a core than this.
SAMPLING_SHARE = 0.05
KINDS = ("prices", "factors", "series", "companies", "news")
STUDIES = ("polarity", "topics", "headlines", "vix", "volatility")
# All but the outlook work on the polarity study, which is the quickest.
INQUIRIES = ("ledger", "compare", "report", "sweep", "audit", "placebo", "outlook")
HOLDS = "1, 5, 20"
SEARCHES = ("profit", '"cloud services"', "weak demand")


@dataclass
class Step:
    """Times are in seconds. `stall_cpu` is the most CPU time that the GUI thread spent between two ticks."""

    name: str
    elapsed: float = 0
    cpu: float = 0
    megabytes: float = 0
    stall: float | None = None
    stall_cpu: float | None = None
    note: str = ""
    failed: bool = False


@dataclass(frozen=True)
class Trial:
    """`work` is kept between calls, and `scratch` is not. `runs` are polarity's default run and another."""

    size: str
    feature: str
    work: Path
    workers: int
    runs: tuple[int, ...] = ()
    scratch: Path = Path()
    line: Connection | None = None

    @property
    def project(self) -> Path:
        return self.work / f"{self.size}.newsvol"

    @property
    def files(self) -> dict[str, Path]:
        found = {kind: self.work / self.size / f"{kind}.csv" for kind in KINDS}
        return {kind: path for kind, path in found.items() if path.exists()}

    @contextmanager
    def step(self, name: str, note: str = "") -> Iterator[Step]:
        step = Step(name, note=note)
        self._tell(None)
        cpu, began = _tree_cpu(), time.perf_counter()
        yield step
        step.elapsed = step.elapsed or time.perf_counter() - began
        step.cpu = step.cpu or _tree_cpu() - cpu
        self._tell(step)

    def _tell(self, step: Step | None) -> None:
        self.line.send(step)
        self.line.recv()


def run(act: Callable[[Trial], None], trial: Trial) -> Iterator[Step]:
    """Each step as it ends, with its peak memory. The last is marked if the trial failed."""
    spawning = multiprocessing.get_context("spawn")
    ours, theirs = spawning.Pipe()
    with tempfile.TemporaryDirectory(dir=trial.work) as scratch:
        child = spawning.Process(target=_act, args=(act, replace(trial, scratch=Path(scratch), line=theirs)))
        child.start()
        tree, peak = psutil.Process(child.pid), 0.0
        pause = SAMPLE_SECONDS
        while child.is_alive():
            told = ours.poll(pause)
            began = time.process_time()
            peak = max(peak, _tree_megabytes(tree))
            pause = max(SAMPLE_SECONDS, (time.process_time() - began) / SAMPLING_SHARE)
            if told:
                step = ours.recv()
                ours.send(None)
                if step:
                    yield replace(step, megabytes=peak)
                peak = 0
    if child.exitcode:
        yield Step(trial.feature, megabytes=peak, failed=True)


def _act(act: Callable[[Trial], None], trial: Trial) -> None:
    # A folder of its own gives the trial an empty cache of results. numba keeps its kernels elsewhere.
    os.environ["NEWSVOL_CONFIG_DIR"] = str(trial.scratch)
    sys.stdout = sys.stderr
    act(trial)


def _tree_cpu() -> float:
    """Of this process and all below it, living or ended."""
    own = psutil.Process()
    total = time.process_time() + sum(own.cpu_times()[2:4])
    for process in own.children(recursive=True):
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total


def _tree_megabytes(root: psutil.Process) -> float:
    """Proportional set size, which counts a page that processes share once."""
    total = 0
    with suppress(psutil.Error):
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total / 1e6
