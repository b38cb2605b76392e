import errno
import os
import pickle
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_matrix

from newsvol.errors import NewsVolError
from newsvol.jobs import version
from newsvol.jobs.cache import Cache
from newsvol.jobs.digest import digest
from newsvol.jobs.progress import Progress, working
from newsvol.studies.settings import Settings

CALLS = []


def noted(task):
    CALLS.append(task)
    return [task] * 100


@pytest.fixture
def cache(tmp_path):
    CALLS.clear()
    return Cache(tmp_path / "work", 1_000_000)


@pytest.fixture(autouse=True)
def source(tmp_path, monkeypatch):
    (tmp_path / "engine").mkdir()
    monkeypatch.setattr(version, "_PACKAGES", (tmp_path / "engine",))
    monkeypatch.setattr(version, "_first_digest", lambda: "")
    return tmp_path / "engine" / "model.py"


def run(cache, tasks):
    assert list(Progress(cache=cache).map_cached(noted, tasks)) == [[task] * 100 for task in tasks]


def texts(*values):
    return pd.Series(values, dtype="str")


def test_values_that_differ_at_all_have_different_digests():
    square, times = np.arange(4.0).reshape(2, 2), pd.Series(pd.to_datetime(["2020-01-01"]))
    values = [
        *(None, 0, 0.0, -0.0, False, "0", b"0", (0,), [0], {0}, {0: 0}, ((), (0,)), ((0,), ()), abs, noted),
        *(square, square.T, np.asfortranarray(square), square.ravel(), square.view(int), csr_matrix(square)),
        *(texts("ab", "c"), texts("a", "bc"), texts("", "abc"), texts(None, "abc"), texts("abc", None)),
        *(
            texts("ab", "c").set_axis([1, 0]),
            texts("ab", "c").rename("x"),
            texts("ab", "c").astype("category"),
        ),
        *(texts("ab", "d").astype("category"), np.array(["1"], object), np.array([1], object)),
        *(times, times.dt.tz_localize("UTC"), times.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")),
        *(pd.DataFrame(square), pd.DataFrame(square, columns=["a", "b"]), pd.DataFrame(square, [5, 6])),
        *(Settings(), Settings(seed=1), Settings().only("seed")),
    ]
    assert len({digest(value) for value in values}) == len(values)


def test_a_digest_does_not_depend_on_how_the_value_was_made():
    whole = texts("a", None, "日本", "b").set_axis([0, 1, 2, 3])
    cut = pd.concat([texts("x", "a", None).iloc[1:], texts("日本", "b", "y").iloc[:2]]).set_axis([0, 1, 2, 3])
    assert digest(whole) == digest(cut) == digest(pickle.loads(pickle.dumps(cut)))
    assert digest(np.arange(9)[::2]) == digest(np.arange(0, 9, 2))
    assert digest({0, 8}) == digest({8, 0})
    assert digest(Settings(seed=1).without("seed")) == digest(Settings(seed=2).without("seed"))


def test_what_a_digest_cannot_see_is_refused():
    with pytest.raises(TypeError):
        digest(lambda: 0)
    with pytest.raises(AttributeError):
        _ = Settings().without("seed").seed


def test_only_new_tasks_are_worked_until_the_source_is_edited(cache, source):
    source.write_text("a = 1")
    run(cache, [1, 2])
    run(cache, [2, 3, 1])
    assert CALLS == [1, 2, 3]
    source.write_text("a = 22")
    run(cache, [1])
    assert CALLS == [1, 2, 3, 1]


def test_the_entries_used_longest_ago_go_first(cache):
    assert cache.open()
    for number in range(30):
        cache[f"k{number}"] = bytes(100_000)
        os.utime(cache.folder / f"k{number}", (number, number))
        assert len(cache["k0"]) == 100_000
        assert cache.size <= cache.limit
    assert {path.name for path in cache.folder.iterdir()} == {"k0", *(f"k{n}" for n in range(22, 30))}


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-9], lambda b: b.replace(b"K\x07", b"K\x08", 1)]
)
def test_a_damaged_entry_is_made_again(cache, damage):
    run(cache, [7])
    [entry] = cache.folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    run(cache, [7])
    run(cache, [7])
    assert CALLS == [7, 7]


def test_a_full_disk_or_an_unusable_folder_only_costs_time(cache, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "file").touch()
    run(Cache(tmp_path / "file" / "work", 10_000), [1])
    monkeypatch.setattr(Path, "replace", full)
    run(cache, [1])
    assert (CALLS, list(cache.folder.iterdir())) == ([1, 1], [])


def test_several_users_of_one_small_cache_get_right_answers(cache):
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda _: run(Cache(cache.folder, 2000), [*range(12)] * 3), range(3)))


def test_the_users_cache_is_private_and_can_be_switched_off(tmp_path, monkeypatch):
    monkeypatch.setenv("NEWSVOL_CONFIG_DIR", str(tmp_path / "config"))
    folder = tmp_path / "config" / "cache" / "work"
    for megabytes, kept in (("0", False), ("5", True)):
        monkeypatch.setenv("NEWSVOL_CACHE_MB", megabytes)
        with working(workers=1) as progress:
            list(progress.map_cached(noted, [1]))
        assert folder.exists() == kept
    assert sys.platform == "win32" or stat.S_IMODE(folder.stat().st_mode) == 0o700
    monkeypatch.setenv("NEWSVOL_CACHE_MB", "lots")
    with pytest.raises(NewsVolError, match="NEWSVOL_CACHE_MB"):
        Cache.of_user()


KERNEL = """
import sys
from newsvol.jobs.kernels import compiled
from called import step
kernel = compiled()(lambda x: step(x))
print(kernel(1), sum(kernel.stats.cache_hits.values()))
"""


def test_a_kernel_is_compiled_again_only_when_its_package_is_edited(tmp_path):
    package = tmp_path / "engine"
    (package / "kernel.py").write_text(KERNEL)
    # As in a read-only install, nothing can be written beside the source.
    (package / "__pycache__").touch()
    environment = os.environ | {"NEWSVOL_CONFIG_DIR": str(tmp_path), "NUMBA_CACHE_DIR": ""}

    def value_and_hits(step):
        (package / "called.py").write_text(f"import numba\nstep = numba.njit(lambda x: x + {step})")
        return subprocess.check_output(
            [sys.executable, package / "kernel.py"], env=environment, text=True
        ).split()

    assert [value_and_hits(step) for step in (1, 1, 2)] == [["2", "0"], ["2", "1"], ["3", "0"]]
    assert list((tmp_path / "cache" / "kernels").rglob("*.nbi"))
