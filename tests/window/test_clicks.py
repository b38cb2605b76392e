"""A short spell of the random clicks that `benchmarks/clicks.py` makes by the thousand."""

import re
import subprocess
import sys

import pytest

from finished_runs import copy_into


@pytest.mark.skipif(sys.platform != "linux", reason="finds stray workers in /proc")
def test_random_clicks_cause_no_crash(pytestconfig, tmp_path):
    script = pytestconfig.rootpath / "benchmarks" / "clicks.py"
    command = [sys.executable, script, "--actions=60", "--seed=7", "--project", copy_into(tmp_path).path]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    assert sum(map(int, re.findall(r"(\d+) actions: ", ended.stdout))) == 60
