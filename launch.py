"""Set NewsVol up in `.venv` beside this file, then open, test or build it. It needs only Python.

python launch.py              open the window
python launch.py test [...]   run the tests; further arguments go to pytest
python launch.py build [...]  make this system's installers, in dist/
python launch.py ...          any other arguments go to the `newsvol` command
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
LOCK = ROOT / "requirements.lock"
OLDEST_PYTHON = (3, 11)


def set_up() -> None:
    """Install the locked libraries and the project, unless that was done for the same files in this folder."""
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("NewsVol needs Python {}.{} or later.".format(*OLDEST_PYTHON))
    inputs = LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    digest, stamp = hashlib.sha256(inputs).hexdigest(), ENVIRONMENT / "installed-from"
    if stamp.exists() and stamp.read_text() == digest:
        return
    print("Installing NewsVol's libraries. This happens once and takes a few minutes.", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    for what in (["--requirement", str(LOCK)], ["--editable", str(ROOT)]):
        if subprocess.call([str(PYTHON), "-m", "pip", "install", "--quiet", "--no-deps", *what]):
            sys.exit("The installation failed; pip's message is above.")
    stamp.write_text(digest)


def test(arguments: list[str]) -> int:
    from newsvol_desktop.qt_libraries import missing_for_qt

    if problem := missing_for_qt(os.environ.get("QT_QPA_PLATFORM", "offscreen")):
        print(f"{problem}\nThe window's tests are left out.", flush=True)
        arguments = ["-p", "no:pytest-qt", "--ignore", "tests/window", *arguments]
    return subprocess.call([str(PYTHON), "-m", "pytest", "--numprocesses", "auto", *arguments], cwd=ROOT)


if __name__ == "__main__":
    try:
        set_up()
        if sys.argv[1:2] == ["test"]:
            sys.exit(test(sys.argv[2:]))
        if sys.argv[1:2] == ["build"]:
            sys.exit(subprocess.call([str(PYTHON), str(ROOT / "packaging" / "build.py"), *sys.argv[2:]]))
        sys.exit(subprocess.call([str(PYTHON), "-m", "newsvol_desktop", *sys.argv[1:]]))
    except KeyboardInterrupt:
        sys.exit(130)
