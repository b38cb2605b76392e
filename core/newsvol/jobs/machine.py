"""How many workers this machine can bear. A container or a batch queue may allow far less than it has."""

import ctypes
import os
import sys
from contextlib import suppress
from math import ceil
from pathlib import Path

# A worker's libraries take about a third of this, and a task at a desk's size the rest.
WORKER_BYTES = 1_000_000_000
# On Windows the executor refuses more.
MOST_WORKERS = 61
_GROUPS, _MEMBERSHIP = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def fitting_workers() -> int:
    """One for each core, if the free memory holds them and the process that feeds them."""
    return max(1, min(usable_cores(), free_memory() // WORKER_BYTES - 1, MOST_WORKERS))


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quotas = [*_limits("", "cpu.max"), *_limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")]
    return min([cores, *(ceil(quota / period) for quota, period in quotas)])


def free_memory() -> int:
    """In bytes. A group's use counts files that it can drop, so only this process's is taken from its limit."""
    import psutil

    limits = [*_limits("", "memory.max"), *_limits("memory", "memory.limit_in_bytes")]
    used = psutil.Process().memory_info().rss
    return min([psutil.virtual_memory().available, *(limit - used for [limit] in limits)])


def release_memory() -> None:
    """Give back what this process has freed. Linux's C library would keep it, a gigabyte at a desk's size."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(ctypes.c_size_t(0))


def _limits(controller: str, *names: str) -> list[list[int]]:
    """The numbers in these files, for each of Linux's control groups that holds this process and sets them.

    Version 2 of control groups has the one controller "".
    """
    group, found = Path("/"), []
    with suppress(OSError):
        for line in _MEMBERSHIP.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if controller in controllers.split(","):
                group = Path(path)
    for level in (group, *group.parents):
        with suppress(OSError):
            folder = _GROUPS / controller / level.relative_to("/")
            words = [word for name in names for word in (folder / name).read_text().split()]
            if all(word.isdecimal() for word in words):
                found.append([int(word) for word in words])
    return found
