"""Click, type, run and cancel at random in the window, and check that nothing crashes.

    xvfb-run -a python benchmarks/clicks.py [--actions 2000] [--seed 0] [--project FILE]

The window runs in a child process, on a copy of the project: by default five simulated stocks over two years,
with a run of each study. Most actions do not wait for the work begun by the one before, so a seed fixes the
random choices but not the races. A crash is a dead process, a logged error, a Python warning, a hang or a
worker left behind. File dialogs are answered with scratch paths. Quit is never chosen, and the preferences
for workers and the scheduler are never changed. Needs Linux.
"""

import argparse
import faulthandler
import logging
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter, deque
from functools import partial
from pathlib import Path

import gestures
from kills import ORPHAN_SECONDS, living
from PySide6.QtCore import QThread, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu

from newsvol.demo import simulate, write_demo
from newsvol.jobs.progress import Cancelled, Progress
from newsvol.jobs.runner import Job
from newsvol.store.project import Project
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.runs import run_study
from newsvol_desktop import app
from newsvol_desktop.panes.study import StudyPane
from newsvol_desktop.preferences import Preferences
from newsvol_desktop.watching import ProjectWatch
from newsvol_desktop.widgets import dialogs
from newsvol_desktop.widgets.preferences import PreferencesDialog

TOPICS = {"topics": 4, "sweeps": 10}
QUICK = {
    "topics": TOPICS | {"end": "2023-06-30"},
    "volatility": {"models": "combined", "refit_every": 130, "start": "2024-07-01"},
    "vix": TOPICS | {"horizons": "1", "models": "xgboost_topics", "refit_every": 250, "trade": "SIMIDX"},
    "polarity": {"models": "combined,wordlist", "refit": "year"},
    "headlines": {"targets": "trend", "period": "month", "start": "2024-05-01", "lime_documents": 4},
}
HANG_SECONDS = 120
# A job that has run for so long is cancelled, so that the time goes to clicks.
JOB_SECONDS = 30
ACTION = "action "
ALARM = re.compile(r"Traceback|Warning:|Fatal Python error|^ERROR|^Timeout")


class Monkey:
    """Takes one action at a time from a timer, which also fires within a modal dialog's own event loop."""

    def __init__(self, folder: Path, actions: int, chance: random.Random) -> None:
        self.folder, self.left, self.chance = folder, actions, chance
        self.tally: Counter[str] = Counter()
        self.window = app.open_window(Preferences.of_user(), 1)
        self.window.resize(1366, 730)
        self.workspace = self.window.workspace
        ProjectWatch(self.window)
        self._loops: list[int] = []
        self._cancelled: dict[Job, float] = {}
        self._awaited, self._job_began = "reads", time.monotonic()
        self._acted = time.monotonic()
        dialogs._chosen = self._answer
        self.workspace.jobs.ended.connect(self._count)
        self.workspace.opened.connect(lambda: self.tally.update(["projects opened"]))
        self.workspace.open_project(self.workspace.preferences.demo_path)
        self._tick()

    def _tick(self) -> None:
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        QTimer.singleShot(self.chance.choice([2, 10, 30]), self._tick)
        # Sending an event handles other events too, this timer's among them.
        loop = QThread.currentThread().loopLevel()
        if self._loops and loop <= self._loops[-1]:
            return
        self._loops.append(loop)
        try:
            self._act()
        finally:
            self._loops.pop()

    def _act(self) -> None:
        jobs, now = self.workspace.jobs.waiting, time.monotonic()
        if not jobs:
            self._job_began = now
        if now - min(self._acted, self._cancelled.get(jobs[0], now) if jobs else now) > HANG_SECONDS:
            faulthandler.dump_traceback()
            print("ERROR: a read or a cancelled job never ended", flush=True)
            os._exit(1)
        overdue = now - self._job_began > JOB_SECONDS or len(jobs) > 3
        if self._awaited and (
            self.workspace._reader.busy or (self._awaited == "jobs" and jobs and not overdue)
        ):
            return
        top = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        if not self.left:
            # The window closes with whatever work is left.
            (top or self.window).close()
            if not top:
                QApplication.exit()
            return
        self._awaited = self.chance.choices(["", "reads", "jobs"], [55, 44, 1])[0]
        kind, description, gesture = self._in_front(top) if top else self._in_window(overdue)
        self.left, self._acted = self.left - 1, now
        self.tally[f"actions: {kind}"] += 1
        print(f"{ACTION}{self.window.current}: {kind} {description}", flush=True)
        gesture()

    def _in_front(self, top):
        if isinstance(top, PreferencesDialog):
            top.scheduler.setReadOnly(True)
            top.workers.setReadOnly(True)
        if self.chance.random() < 0.25:
            return "key", "Esc", partial(gestures.press, top, "Esc")
        if isinstance(top, QMenu):
            return gestures.in_menu(top, self.chance)
        kind, description, gesture = gestures.anywhere(top, self.chance, self.window.sidebar)
        return "dialog or popup", f"{kind} {description}", gesture

    def _in_window(self, overdue: bool):
        window, chance, jobs = self.window, self.chance, self.workspace.jobs.waiting
        if (manual := vars(window.menus).get("manual")) and manual.isVisible():
            return self._in_front(manual)
        window.activateWindow()
        if jobs and jobs[0] not in self._cancelled and (overdue or chance.random() < 0.04):
            return "cancel", jobs[0].title, partial(self._cancel, jobs[0])
        if isinstance(window.pane, StudyPane) and chance.random() < 0.08:
            return "run", "with quick settings", partial(self._run, window.pane)
        if chance.random() < (0.3 if not self.workspace.contents.runs else 0.07):
            name = chance.choice(list(window.entries))
            return "sidebar", name, partial(gestures.click, window.sidebar.buttons[name])
        if chance.random() < (0.1 if not self.workspace.contents.runs else 0.003):
            return "open", "a project", partial(gestures.press, window, "Ctrl+O")
        if chance.random() < 0.004:
            theme = chance.choice(list(window.menus.themes))
            return "theme", theme, window.menus.themes[theme].trigger
        if chance.random() < 0.005:
            size = chance.choice([(1366, 730), (1366, 730), (1000, 600), (300, 200)])
            return "resize", str(size), partial(window.resize, *size)
        return gestures.anywhere(window, chance, window.sidebar)

    def _run(self, pane: StudyPane) -> None:
        pane.form.set_values(QUICK[pane.study.name] | {"seed": self.chance.randrange(2)})
        gestures.click(pane.run_button)
        self._awaited = self.chance.choice(["", "", "jobs"])

    def _cancel(self, job: Job) -> None:
        gestures.click(self.window.jobs_bar.cancel)
        try:
            job.progress.check()
        except Cancelled:
            self._cancelled[job] = time.monotonic()

    def _count(self, job: Job) -> None:
        self._job_began = time.monotonic()
        is_run = job.title in (study.title for study in STUDIES.values())
        self.tally[f"{'runs' if is_run else 'other jobs'}: {job.state.value}"] += 1

    def _answer(self, dialog: QFileDialog) -> list[Path]:
        dialog.deleteLater()
        chance, inputs, outputs = self.chance, self.folder / "inputs", self.folder / "outputs"
        self.tally["file dialogs answered"] += 1
        if chance.random() < 0.1:
            return []
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            parent = outputs / "missing" if chance.random() < 0.1 else outputs
            return [parent / f"saved {chance.randrange(3)}.{dialog.defaultSuffix()}"]
        if dialog.fileMode() == QFileDialog.FileMode.Directory:
            return [inputs if "Import" in dialog.windowTitle() else outputs]
        files = sorted(inputs.iterdir())
        if dialog.nameFilters() == [dialogs.PROJECTS]:
            projects = [self.workspace.preferences.demo_path, self.folder / "Second.newsvol"]
            return [chance.choice([*projects * 3, self.folder / "Empty.newsvol", files[0]])]
        several = dialog.fileMode() == QFileDialog.FileMode.ExistingFiles
        return chance.sample(files + sorted(outputs.glob("*.toml")), chance.randint(1, 3) if several else 1)


def studied_market(path: Path) -> Path:
    project = write_demo(path, stocks=5, years=2)
    for name, values in QUICK.items():
        run_study(project, STUDIES[name], STUDIES[name].settings.parse(values), Progress())
    return path


def furnish(folder: Path, project: Path) -> None:
    """Two copies of the project, one of which passes for the demo, an empty one, and files to import."""
    for copy in (Preferences.of_user().demo_path, folder / "Second.newsvol"):
        shutil.copy(project, copy)
    Project.create(folder / "Empty.newsvol")
    for name in ("inputs", "outputs"):
        (folder / name).mkdir()
    for kind, rows in simulate(1, stocks=2, years=1).items():
        rows.head(300).to_csv(folder / "inputs" / f"{kind}.csv", index=False)
    (folder / "inputs" / "blank.csv").touch()
    (folder / "inputs" / "noise.xlsx").write_bytes(random.Random(0).randbytes(500))


def play(folder: Path, actions: int, seed: int) -> None:
    faulthandler.enable()
    logging.basicConfig(level=logging.ERROR)
    monkey = Monkey(folder, actions, random.Random(seed))
    QApplication.exec()
    for what, count in sorted(monkey.tally.items()):
        print(f"{count:>5} {what}")


def watch(folder: Path, actions: int, seed: int) -> list[str]:
    """Play in a child that leads a process group, and return what went wrong."""
    command = [sys.executable, "-u", __file__, f"--actions={actions}", f"--seed={seed}", f"--within={folder}"]
    child = subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, process_group=0
    )
    latest: deque[str] = deque(maxlen=12)
    faults, taken = [], 0
    for line in child.stdout:
        if line.startswith(ACTION):
            taken += 1
            latest.append(f"{taken:>5} {line.removeprefix(ACTION)}")
            if taken % 100 == 0:
                print(f"{taken} of {actions} actions", file=sys.stderr)
            continue
        if ALARM.search(line) and latest:
            faults.append(f"An error after action {taken}.")
            print(f"Seed {seed}, last actions:\n", *latest, sep="", end="")
            latest.clear()
        elif ALARM.search(line) and not faults:
            faults.append("An error before the first action.")
        print(line, end="", flush=True)
    if child.wait() or taken < actions:
        print(f"Seed {seed}, last actions:\n", *latest, sep="", end="")
        faults.append(f"The window ended with status {child.returncode} after {taken} actions.")
    deadline = time.monotonic() + ORPHAN_SECONDS
    while (orphans := living(child.pid)) and time.monotonic() < deadline:
        time.sleep(0.2)
    return faults + [f"Process {orphan} was left behind." for orphan in orphans]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--project", type=Path)
    parser.add_argument("--within", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.within:
        play(arguments.within, arguments.actions, arguments.seed)
        return
    with tempfile.TemporaryDirectory() as name:
        os.environ["NEWSVOL_CONFIG_DIR"], folder = name, Path(name)
        furnish(folder, arguments.project or studied_market(folder / "market.newsvol"))
        faults = watch(folder, arguments.actions, arguments.seed)
    if faults:
        sys.exit("\n".join([f"Seed {arguments.seed} failed.", *faults]))
    print(f"Seed {arguments.seed}: {arguments.actions} actions caused no crash, error, warning or hang.")


if __name__ == "__main__":
    main()
