"""Against a scheduler and workers that the tests start on loopback."""

import socket
import subprocess
import sys
import threading
import time

import pandas as pd
import pytest

from markets import market
from newsvol.errors import NewsVolError
from newsvol.jobs import cluster
from newsvol.jobs.cluster import Cluster
from newsvol.jobs.progress import Cancelled, Progress
from newsvol.studies.volatility import STUDY

distributed = pytest.importorskip("distributed")

WORKER = """
import asyncio, sys
from distributed import Worker

async def serve():
    async with Worker(sys.argv[1], host="127.0.0.1", nthreads=1, dashboard=False, dashboard_address="127.0.0.1:0",
                      local_directory=sys.argv[2], memory_limit=0) as worker:
        await worker.finished()

asyncio.run(serve())
"""


@pytest.fixture
def scheduler():
    """With no dashboard. Dask still listens for its health checks, so that goes on loopback too."""
    options = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address=None, scheduler_kwargs=options, silence_logs=50
    ) as local:
        yield local


@pytest.fixture
def workers(scheduler, tmp_path):
    command = [sys.executable, "-c", WORKER, scheduler.scheduler_address, tmp_path]
    started = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
    try:
        scheduler.wait_for_workers(2, timeout=120)
        yield started
    finally:
        for worker in started:
            worker.kill()
            worker.wait()


def test_two_workers_give_the_local_numbers_and_survive_losing_one(scheduler, workers, monkeypatch):
    data, settings = market(), STUDY.settings.parse({"models": "har,lhar,combined", "refit_every": 63})

    def kill_one(status):
        if status.stage == "Fitting each stock" and status.done == 1:
            workers[0].kill()

    with Cluster(scheduler.scheduler_address) as pool:
        there = STUDY.run(data, settings, Progress(kill_one, pool))
        assert workers[0].poll() is not None
        here = STUDY.run(data, settings, Progress())
        assert there.summary() == here.summary()
        for name, frame in here.frames().items():
            pd.testing.assert_frame_equal(there.frames()[name], frame, check_exact=True)

        with pytest.raises(ValueError, match="invalid literal"):
            list(Progress(pool=pool).map(int, ["x"]))

        with monkeypatch.context() as patch, Cluster(scheduler.scheduler_address) as other:
            patch.setattr(
                cluster, "library_versions", lambda: {"python": sys.version.split()[0], "newsvol": "0.0"}
            )
            with pytest.raises(NewsVolError, match=r"cluster has newsvol .*, and this machine 0\.0"):
                list(Progress(pool=other).map(abs, [1]))

        progress = Progress(pool=pool)
        threading.Timer(0.5, progress.cancel).start()
        with pytest.raises(Cancelled):
            list(progress.map(time.sleep, [600] * 9))

        monkeypatch.setattr(cluster, "DESERTED_SECONDS", 0)
        threading.Timer(0.5, workers[1].kill).start()
        with pytest.raises(NewsVolError, match=r"lost all its workers|has no workers"):
            list(Progress(pool=pool).map(abs, [1]))


def test_a_scheduler_with_no_workers_is_refused(scheduler):
    with Cluster(scheduler.scheduler_address) as pool, pytest.raises(NewsVolError, match="has no workers"):
        list(Progress(pool=pool).map(abs, [1]))


@pytest.mark.parametrize(
    "address", ["tcp://127.0.0.1:{port}", "nonsense://127.0.0.1:{port}", "127.0.0.1:port"]
)
def test_a_scheduler_that_does_not_answer_is_named(address, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = address.format(port=deaf.getsockname()[1])
        with (
            Cluster(address) as pool,
            pytest.raises(NewsVolError, match=f"No Dask scheduler answers at {address}"),
        ):
            list(Progress(pool=pool).map(abs, [1]))
