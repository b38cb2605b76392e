import platform
from types import SimpleNamespace

import psutil
import pytest

from newsvol.jobs import machine

GB = 10**9


@pytest.mark.parametrize(
    ("free", "membership", "files", "workers"),
    [
        (64 * GB, "0::/", {"cpu.max": "max 100000", "memory.max": "max"}, 16),
        (5 * GB, "0::/", {}, 4),
        (GB // 2, "0::/", {}, 1),
        (64 * GB, "0::/", {"cpu.max": "250000 100000"}, 3),
        (64 * GB, "0::/queue/job", {"queue/memory.max": str(7 * GB), "queue/job/memory.max": "max"}, 6),
        (64 * GB, "4:memory:/job", {"memory/job/memory.limit_in_bytes": str(3 * GB)}, 2),
        (
            64 * GB,
            "3:cpu,cpuacct:/",
            {"cpu/cpu.cfs_quota_us": "500000", "cpu/cpu.cfs_period_us": "100000"},
            5,
        ),
        (64 * GB, "3:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 16),
    ],
)
def test_workers_fit_the_cores_the_memory_and_the_container(
    tmp_path, monkeypatch, free, membership, files, workers
):
    for name, text in (files | {"membership": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(machine, "_GROUPS", tmp_path)
    monkeypatch.setattr(machine, "_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(16), raising=False)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=free))
    monkeypatch.setattr(psutil.Process, "memory_info", lambda _: SimpleNamespace(rss=0))
    assert machine.fitting_workers() == workers


@pytest.mark.skipif(
    platform.libc_ver()[0] != "glibc", reason="other C libraries give memory back by themselves"
)
def test_freed_memory_is_given_back():
    pieces = [b"x" * (50_000 + number) for number in range(2000)]
    # Those that stay pin the heap, as a run's results do among its working arrays.
    del pieces[:-1:2], pieces[:-1:2]
    held = psutil.Process().memory_info().rss
    machine.release_memory()
    assert psutil.Process().memory_info().rss < held - 40_000_000
