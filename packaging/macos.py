"""The macOS disk image: the app bundle, beside the Applications folder that it is dragged to."""

import shutil
import subprocess
from pathlib import Path

from product import BUILD, DIST, download_name

TOOLS = ("ditto", "hdiutil")


def make_installers(app: Path, quick: bool) -> list[Path]:
    bundle, volume, image = (
        app.with_name("NewsVol.app"),
        BUILD / "dmg",
        DIST / f"{download_name('macos')}.dmg",
    )
    # XGBoost's wheel links Homebrew's copy, which the analyst's machine will not have.
    if not any(bundle.rglob("libomp*.dylib")):
        raise SystemExit("The app lacks OpenMP. Run `brew install libomp`, and build again.")
    shutil.rmtree(volume, ignore_errors=True)
    subprocess.run(["ditto", bundle, volume / bundle.name], check=True)
    (volume / "Applications").symlink_to("/Applications")
    options = ("-volname", "NewsVol", "-fs", "HFS+", "-format", "UDZO" if quick else "ULMO", "-ov")
    subprocess.run(["hdiutil", "create", *options, "-srcfolder", volume, image], check=True)
    return [image]
