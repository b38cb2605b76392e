"""What every installer says about the product, and where its parts are."""

import platform
import tomllib
from pathlib import Path

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent
BUILD, DIST = ROOT / "build", ROOT / "dist"
ICON = ROOT / "resources" / "newsvol_resources" / "icons" / "newsvol.svg"

_PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
VERSION, SUMMARY = _PROJECT["version"], _PROJECT["description"]
MIME_TYPE = "application/x-newsvol-project"


def download_name(system: str) -> str:
    return f"newsvol-{VERSION}-{system}-{platform.machine().lower()}"
