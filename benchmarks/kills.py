"""Kill real imports and runs at random moments, and check that the project loses nothing.

    python benchmarks/kills.py [--kills 100] [--seed 0]

Each round forks the `newsvol` command from this process, so that no kill is spent on loading libraries, and
sends it SIGKILL. A third of the kills fall anywhere in the command's life, a third at a random moment after
its transaction has begun to write, and a third as soon as the project file itself starts to change. Workers
are never signalled: they must go by themselves. Needs Linux.
"""

import argparse
import logging
import os
import random
import shutil
import signal
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import pandas as pd

from newsvol.demo import simulate
from newsvol.importing import import_files
from newsvol.jobs.progress import Progress
from newsvol.store import imports, news, rows, runs
from newsvol.store.kinds import KINDS
from newsvol.store.project import Project
from newsvol.studies.catalogue import study_named
from newsvol.studies.runs import load_run, run_study
from newsvol_desktop import entry

STORIES = 300
SETTINGS = {"models": "combined", "refit_every": "126"}
ORPHAN_SECONDS = 60
MOMENTS = ("anywhere", "in the transaction", "in the commit")


def write_news(path: Path, batch: int) -> None:
    """Simulated stories that all hold the word batchN, and are too late to bear on the study."""
    times = pd.date_range("2040-01-01 09:01", periods=STORIES, freq="7min", tz="UTC")
    times += pd.Timedelta(days=10 * batch)
    bodies = [f"batch{batch} story{number} " + "simulated words " * 10 for number in range(STORIES)]
    pd.DataFrame({"time": times, "headline": f"Batch {batch}", "body": bodies}).to_csv(path, index=False)


def start(arguments: list[str]) -> int:
    """Run the command in a child that leads a process group, by which its workers can be found."""
    sys.stdout.flush()
    if child := os.fork():
        return child
    status = 1
    try:
        os.setpgid(0, 0)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        sys.argv = ["newsvol", *arguments]
        entry.main()
    except SystemExit as stop:
        status = int(bool(stop.code))
        if status:
            print(stop.code, file=sys.stderr)
    finally:
        os._exit(status)


def living(group: int) -> dict[int, bytes]:
    """The command line of each live process in the group."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            if os.getpgid(int(folder.name)) == group and (line := (folder / "cmdline").read_bytes()):
                found[int(folder.name)] = line
        except OSError:
            continue
    return found


def ended(child: int) -> bool:
    return os.waitid(os.P_PID, child, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None


def await_moment(child: int, path: Path, moment: str, delay: float) -> None:
    journal, modified = Path(f"{path}-journal"), path.stat().st_mtime_ns
    while not ended(child) and (
        (moment == "in the transaction" and not journal.exists())
        or (moment == "in the commit" and path.stat().st_mtime_ns == modified)
    ):
        time.sleep(0.001)
    deadline = time.monotonic() + delay
    while time.monotonic() < deadline and not ended(child):
        time.sleep(min(0.05, delay / 4))


def holdings(project: Project) -> dict[str, object]:
    """Each import's record, a hash of each run's tables, and the number of rows of each kind."""
    held: dict[str, object] = {f"import {record.id}": record for record in imports.history(project)}
    with project.reading() as db:
        for (run,) in db.execute("SELECT id FROM runs").fetchall():
            tables = db.execute("SELECT parquet FROM run_tables WHERE run = ? ORDER BY name", [run])
            held[f"run {run}"] = hash(tuple(tables))
    # Reading checks each part against its hash.
    return held | {
        kind: count and len(rows.read(project, kind)) for kind, count in rows.counts(project).items()
    }


def check_integrity(path: Path) -> None:
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert not db.execute("PRAGMA foreign_key_check").fetchall()
        db.execute("INSERT INTO body_words (body_words) VALUES ('integrity-check')")


def small_project(folder: Path) -> Project:
    """With one import and one run, which also load all that the forked commands will need."""
    project = Project.create(folder / "project" / "killed.newsvol")
    for kind, frame in simulate(0, True, stocks=2, years=2).items():
        if kind in ("news", "prices", "realized"):
            imports.add(project, kind, frame, files=[kind], exchange="XNYS")
    write_news(folder / "news.csv", 0)
    import_files(project, [folder / "news.csv"])
    study = study_named("volatility")
    run_study(project, study, study.settings.parse(SETTINGS), Progress())
    return project


def kill_repeatedly(folder: Path, kills: int, chance: random.Random) -> Counter[str]:
    (folder / "project").mkdir()
    project = small_project(folder)
    path, before = project.path, holdings(project)
    tally: Counter[str] = Counter()
    lives: dict[str, float] = {}
    while tally["kills"] < kills:
        tally["commands"] += 1
        batch = tally["commands"]
        verb = chance.choice(["import", "import", "import", "run", "run"])
        # One command in ten is left to finish. That gives later kills more to lose, and times its life.
        moment = chance.choice(MOMENTS) if verb in lives and chance.random() < 0.9 else "never"
        if verb == "import":
            write_news(folder / "news.csv", batch)
            arguments = ["import", str(path), "news", str(folder / "news.csv")]
        else:
            arguments = ["run", str(path), "volatility", f"--workers={2 if moment == 'anywhere' else 1}"]
            arguments += [f"--set={key}={value}" for key, value in (SETTINGS | {"seed": batch}).items()]
        span = {"anywhere": 1.2 * lives.get(verb, 0), "in the commit": 0.001, "never": 600}
        longest = span.get(moment, 0.3 * lives.get(verb, 0) if verb == "import" else 0.004)
        began, modified, child = time.monotonic(), path.stat().st_mtime_ns, start(arguments)
        await_moment(child, path, moment, longest * (1 if moment == "never" else chance.random()))
        os.kill(child, signal.SIGKILL)
        had_workers = any(b"spawn_main" in line for line in living(child).values())
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL), f"newsvol {verb} failed"
        if status == 0:
            lives[verb] = time.monotonic() - began
        in_transaction = Path(f"{path}-journal").exists()
        half_written = in_transaction and path.stat().st_mtime_ns != modified
        deadline = time.monotonic() + ORPHAN_SECONDS
        while orphans := living(child):
            assert time.monotonic() < deadline, f"Orphans: {orphans}"
            time.sleep(0.2)

        Project.open(path)
        assert list(path.parent.iterdir()) == [path], "The project is more than one file"
        copy = Project.open(shutil.copy(path, folder / "copy.newsvol"))
        check_integrity(copy.path)
        after = holdings(copy)
        new = after.keys() - before.keys()
        assert len(new) == 1 or (status and not new), "A finished command left no record"
        stories = STORIES if new and verb == "import" else 0
        assert news.count(copy, news.NewsFilter(f"batch{batch}")) == stories, "An import is half there"
        if new and verb == "run":
            assert len(load_run(copy, runs.history(copy)[0].id).result.tables["forecasts"].frame)
        assert after == before | {key: after[key] for key in new} | {"news": before["news"] + stories}
        before = after
        print(f"{tally['kills']} of {kills} kills", end="\r", file=sys.stderr)
        if status:
            tally["kills"] += 1
            tally[f"kills of {verb}s"] += 1
            tally["kills in mid-transaction"] += in_transaction
            tally["kills with the file itself half written"] += half_written
            tally["kills after the commit"] += bool(new)
            tally["kills with workers alive"] += had_workers
    tally["imports and runs held at the end"] = len(before) - len(KINDS)
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["NEWSVOL_CONFIG_DIR"] = folder
        tally = kill_repeatedly(Path(folder), arguments.kills, random.Random(arguments.seed))
    for what, count in sorted(tally.items()):
        print(f"{count:>5} {what}")
    print("Nothing finished was lost, every check of integrity passed, and no worker was left.")


if __name__ == "__main__":
    main()
