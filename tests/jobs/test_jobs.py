import os
import queue
import subprocess
import sys
import threading
import time

import psutil
import pytest

from newsvol.errors import NewsVolError
from newsvol.jobs.pool import WorkerPool
from newsvol.jobs.progress import Progress, Status
from newsvol.jobs.runner import JobRunner, State

PATIENCE = 60


def workers(parent=None):
    children = psutil.Process(parent).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def ended():
    return queue.Queue()


@pytest.fixture
def runner(ended):
    runner = JobRunner(lambda job: job.ended and ended.put(job), workers=2)
    yield runner
    runner.close()
    assert not workers()


def test_jobs_run_in_order_and_a_failure_stops_only_its_own(runner, ended):
    def fail(_):
        raise NewsVolError("No prices.")

    jobs = [runner.submit("", work) for work in (lambda _: 1, fail, lambda _: 3)]
    assert [ended.get(timeout=PATIENCE) for _ in jobs] == jobs
    assert [job.state for job in jobs] == [State.FINISHED, State.FAILED, State.FINISHED]
    assert (jobs[0].outcome, str(jobs[1].error), jobs[2].outcome) == (1, "No prices.", 3)


def test_a_cancelled_job_in_the_queue_never_starts(runner, ended):
    release, ran = threading.Event(), []
    first, second = runner.submit("", lambda _: release.wait()), runner.submit("", ran.append)
    runner.cancel(second)
    assert ended.get(timeout=PATIENCE) is second
    release.set()
    assert ended.get(timeout=PATIENCE) is first
    runner.close()
    assert (second.state, ran, ended.empty()) == (State.CANCELLED, [], True)


def test_cancel_kills_busy_workers_within_a_second_and_the_next_job_gets_new_ones(runner, ended):
    job = runner.submit("", lambda progress: list(progress.map(time.sleep, [600] * 4)))
    until(lambda: len(workers()) == 2)
    asked = time.monotonic()
    runner.cancel(job)
    assert ended.get(timeout=PATIENCE).state is State.CANCELLED
    assert time.monotonic() - asked < 1
    assert not workers()
    runner.submit("", lambda progress: list(progress.map(abs, range(0, -20, -1))))
    assert ended.get(timeout=PATIENCE).outcome == list(range(20))


def test_a_worker_that_dies_gives_a_plain_error():
    with WorkerPool(2) as pool:
        with pytest.raises(NewsVolError, match="worker process ended"):
            list(Progress(pool=pool).map(os._exit, [1]))
        assert list(Progress(pool=pool).map(abs, [-1])) == [1]


def test_the_tasks_of_a_killed_worker_are_tried_again():
    with WorkerPool(2) as pool:
        outcomes = []
        for outcome in Progress(pool=pool).map(abs, range(0, -30, -1)):
            outcomes.append(outcome)
            if outcome in (2, 20):
                workers()[0].kill()
    assert outcomes == list(range(30))


def test_the_stages_within_an_item_are_not_reported():
    heard = []
    progress = Progress(heard.append)
    for _ in progress.each("ab", "Sweeping", "runs"):
        progress.begin("Fitting", 3, "fits")
        progress.advance()
    progress.begin("Saving")
    assert [(status.stage, status.done) for status in heard] == [
        ("Sweeping", 0),
        ("Sweeping", 1),
        ("Saving", 0),
    ]


def test_workers_do_not_outlive_a_killed_parent():
    script = (
        "import time; from newsvol.jobs.pool import WorkerPool;"
        "list(WorkerPool(2).map(time.sleep, [600, 600], lambda: None))"
    )
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.DEVNULL) as parent:
        until(lambda: len(workers(parent.pid)) == 2)
        orphans = workers(parent.pid)
        parent.kill()

    def gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    until(lambda: all(map(gone, orphans)))


def test_time_left_follows_the_pace_so_far(monkeypatch):
    now = [100.0]
    monkeypatch.setattr("newsvol.jobs.progress.time", type("Clock", (), {"monotonic": lambda: now[0]}))
    progress = Progress()
    progress.begin("Volatility", 98, "stocks")
    now[0] += 82
    progress.advance(41)
    assert progress.status == Status("Volatility", 41, 98, "stocks", 114)
    assert str(progress.status) == "Volatility, 41 of 98 stocks, 2 min left"
