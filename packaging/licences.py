"""The third-party notices, gathered from the files that the frozen app really holds."""

import os
import platform
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from contents import of_the_system
from product import PACKAGING, ROOT

NOTICES = "THIRD-PARTY-LICENCES.txt"
_TEXTS = PACKAGING / "licence-texts"
_LICENCE_FILE = re.compile(r"(?i)(licen[sc]e|copying|notice)(?!.*\.(py\w?|so|json)$)")
# These wheels lack the text of a licence that applies to them.
_NOT_IN_THE_WHEEL = {
    "pyside6_essentials": ("LGPL-3", "GPL-3", "ICU"),
    "shiboken6": ("LGPL-3",),
    "xgboost": ("Apache-2.0",),
    "xgboost_cpu": ("Apache-2.0",),
}
# Parts that are under the GPL alone, of Python, Qt and ReportLab, which otherwise are not.
_GPL_ONLY = re.compile(
    r"(?i)readline\.(so|cp|\d)|gdbm|DarkGarden|virtualkeyboard"
    r"|Qt6?(Charts|DataVisualization|Graphs|Lottie|NetworkAuth|Quick3D|QuickTimeline|WaylandCompositor)"
)
_PREFACE = """\
NewsVol is under the MIT licence, in the file LICENSE. It holds the work of others, each under its own terms below.

Qt, PySide6 and Shiboken are used under the GNU Lesser General Public License, version 3, and gensim under version 2.1.
They are unmodified, and are separate files in the folders PySide6, shiboken6 and gensim. You may replace them with
your own versions, and may reverse engineer NewsVol to debug such a change. The source of Qt, PySide6 and Shiboken,
with the notices of the code that Qt itself includes, is at https://download.qt.io/official_releases/, and that of
gensim at https://github.com/piskvorky/gensim.

The native libraries and fonts inside a package are covered in that package's section. GCC's runtime libraries
(libgomp, libgfortran) come under the GCC Runtime Library Exception, and the launcher under PyInstaller's exception."""


def write_licences(entries: Iterable[tuple[str, str | None, str]], folder: Path) -> Path:
    """Given PyInstaller's (name, source, kind) for all that ships. Anything under the GPL alone stops the build."""
    files = {name: source for name, source, kind in entries if source and kind != "SYMLINK"}
    distributions = _distributions(set(files.values()))
    refused = [name for name in files if _GPL_ONLY.search(name) and Path(files[name]).suffix != ".py"]
    refused += [found.name for found in distributions if _under_gpl_alone(found)]
    if refused:
        sys.exit(f"These are under the GPL alone, and must not ship: {', '.join(refused)}")
    sections = {
        f"Python {platform.python_version()}": [_python_licence()],
        "Inter, the typeface": [ROOT / "resources/newsvol_resources/themes/fonts/LICENSE.txt"],
        **{f"{found.name} {found.version} ({_terms(found)})": _texts(found) for found in distributions},
        **{
            name: [_system_licence(source)] for name, source in sorted(files.items()) if of_the_system(source)
        },
    }
    if "libomp.dylib" in {Path(name).name for name in files}:
        sections["libomp, of LLVM (Apache-2.0 WITH LLVM-exception)"] = [_TEXTS / "Apache-2.0.txt"]
    parts = [_PREFACE, "\n".join(sections)]
    for title, texts in sections.items():
        parts += [
            f"{'=' * 100}\n{title}\n{'=' * 100}",
            *(text.read_text("utf-8", "replace") for text in texts),
        ]
    (folder / NOTICES).write_text("\n\n".join(parts), "utf-8")
    return folder / NOTICES


def debian_package(library: str) -> str:
    """The package that installed a system library, which dpkg may know under /lib or under /usr/lib."""
    pattern = "*" + os.path.realpath(library).removeprefix("/usr")
    return subprocess.check_output(["dpkg-query", "--search", pattern], text=True).partition(":")[0]


def _distributions(sources: set[str]) -> list[metadata.Distribution]:
    """Those of which some code ships. A record of a version, alone, is not the library."""
    code = {os.path.normpath(source) for source in sources if ".dist-info" not in source}
    held = {
        found.name.lower(): found
        for found in metadata.distributions()
        if found.name != "newsvol"
        and any(os.path.normpath(file.locate()) in code for file in found.files or [])
    }
    return [held[name] for name in sorted(held)]


def _terms(found: metadata.Distribution) -> str:
    about = found.metadata
    classified = [
        line.split(" :: ")[-1] for line in about.get_all("Classifier", []) if line.startswith("License")
    ]
    stated = about.get("License", "").strip().partition("\n")[0]
    return about.get("License-Expression") or " OR ".join(classified) or stated or "see its text"


def _under_gpl_alone(found: metadata.Distribution) -> bool:
    # PyInstaller exempts what it puts in an app.
    choices = _terms(found).split(" OR ")
    return not found.name.startswith("pyinstaller") and all(
        re.search(r"(?<!L)GPL", terms) for terms in choices
    )


def _texts(found: metadata.Distribution) -> list[Path]:
    files = found.files or []
    own = [
        file for file in files if _LICENCE_FILE.search(file.name) or "dist-info/licenses/" in file.as_posix()
    ]
    added = _NOT_IN_THE_WHEEL.get(found.name.lower().replace("-", "_"), ())
    texts = [*(Path(file.locate()) for file in own), *(_TEXTS / f"{name}.txt" for name in added)]
    return texts or [Path(file.locate()) for file in files if file.name == "METADATA"]


def _python_licence() -> Path:
    return Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")) / "LICENSE.txt"


def _system_licence(library: str) -> Path:
    return Path("/usr/share/doc") / debian_package(library) / "copyright"
