"""Freeze NewsVol and make this system's installers, in dist/. It needs only Python and the system's own tools."""

import argparse
import shutil
import subprocess
import sys
from importlib import import_module
from importlib.util import find_spec

from product import DIST, PACKAGING, ROOT

SYSTEMS = {"linux": "linux", "win32": "windows", "darwin": "macos"}
MEGABYTE = 10**6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="compress lightly, for a trial")
    parser.add_argument("--frozen", action="store_true", help="use the app that is already in dist/")
    options = parser.parse_args()
    if not (find_spec("PyInstaller") and find_spec("newsvol")):
        sys.exit(subprocess.call([sys.executable, ROOT / "launch.py", "build", *sys.argv[1:]]))

    system = import_module(SYSTEMS[sys.platform])
    if missing := [tool for tool in system.TOOLS if not shutil.which(tool)]:
        sys.exit(f"The build needs these on the PATH: {', '.join(missing)}. See docs/releasing.md.")
    freeze = [sys.executable, "-m", "PyInstaller", "--noconfirm", PACKAGING / "newsvol.spec"]
    if not options.frozen and subprocess.call(freeze, cwd=ROOT):
        sys.exit("Freezing failed; PyInstaller's message is above.")

    app = DIST / "newsvol"
    installers = system.make_installers(app, options.quick)
    print(f"Installed: {sum(file.lstat().st_size for file in app.rglob('*')) / MEGABYTE:,.0f} MB")
    for installer in installers:
        print(f"{installer.relative_to(ROOT)}: {installer.stat().st_size / MEGABYTE:,.0f} MB")


if __name__ == "__main__":
    main()
