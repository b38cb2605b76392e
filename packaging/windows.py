"""The Windows installer, made by NSIS."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

from icons import write_icon
from product import BUILD, DIST, PACKAGING, VERSION, download_name

TOOLS = ("makensis",)


def make_installers(app: Path, quick: bool) -> list[Path]:
    installer, removal = DIST / f"{download_name('windows')}-setup.exe", BUILD / "removal.nsh"
    removal.write_text("\n".join(removal_steps(app)), "utf-8-sig")
    defined = {
        "APP": app,
        "COMPRESSOR": "zlib" if quick else "lzma",
        "ICON": write_icon(BUILD / "newsvol.ico"),
        "INSTALLER": installer,
        "REMOVAL": removal,
        "VERSION": VERSION,
    }
    options = (f"-D{name}={value}" for name, value in defined.items())
    subprocess.run(["makensis", "-V2", "-WX", *options, PACKAGING / "newsvol.nsi"], check=True)
    return [installer]


def removal_steps(app: Path) -> Iterator[str]:
    """Each installed file by name, and then its folder, which goes only if nothing else has been put in it."""
    for path in sorted(app.rglob("*"), reverse=True):
        name = "\\".join(path.relative_to(app).parts).replace("$", "$$")
        yield f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"'
