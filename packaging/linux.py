"""The Debian package and the portable archive. They are built on Debian or Ubuntu, whose packages they name."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from licences import NOTICES, debian_package
from product import BUILD, DIST, ICON, MIME_TYPE, PACKAGING, ROOT, SUMMARY, VERSION, download_name

TOOLS = ("dpkg-deb", "objdump", "strip", "tar", "xz")
HOME = Path("opt/newsvol")
# Where nearly all the symbols are. Stripping everything would corrupt the libraries that auditwheel has patched.
_STRIPPED = (
    "libjax_common.so",
    "libllvmlite.so",
    "libarrow*.so.*",
    "libparquet.so.*",
    "libpython*",
    "fasttext*.so",
)
# Qt does without this plug-in on a desktop that has no GTK.
_OPTIONAL = {"libqgtk3.so"}
# What is read rather than linked. Arrow takes its time zones from the system.
_DATA_PACKAGES = ["fonts-noto-cjk | fonts-ipafont-gothic | fonts-ipaexfont-gothic", "tzdata"]
_DESCRIPTION = """\
 Import news and prices, run walk-forward backtests by point and click, and get
 one plain sentence on whether the news helped. NewsVol needs neither Python
 nor a network."""


def make_installers(app: Path, quick: bool) -> list[Path]:
    libraries = [file for file in app.rglob("*") if _is_native(file)]
    _run("strip", "--strip-unneeded", *(file for file in libraries if any(map(file.match, _STRIPPED))))
    # PyInstaller makes every library executable, and keeps the modes that the builder's files had.
    _run("chmod", "-R", "a-x,u=rwX,go=rX", app)
    (app / "newsvol").chmod(0o755)
    level = 0 if quick else 6
    return [_write_deb(app, depends(libraries), level), _write_archive(app, level)]


def depends(libraries: list[Path]) -> list[str]:
    """The packages of the system libraries that these files link, and the newest glibc that any of them asks for."""
    headers = _output(
        "objdump", "--private-headers", *(file for file in libraries if file.name not in _OPTIONAL)
    )
    carried = {file.name for file in libraries} | set(re.findall(r"SONAME +(\S+)", headers))
    needed = set(re.findall(r"NEEDED +(\S+)", headers)) - carried
    installed = dict(re.findall(r"(\S+) \(.*64.*\) => (\S+)", _output("/sbin/ldconfig", "--print-cache")))
    if missing := needed - installed.keys():
        sys.exit(
            f"The app needs libraries that are neither in it nor installed: {', '.join(sorted(missing))}"
        )
    glibc = max(re.findall(r"GLIBC_(\d+)\.(\d+)", headers), key=lambda version: tuple(map(int, version)))
    packages = {debian_package(installed[name]) for name in needed} - {"libc6"}
    return [f"libc6 (>= {'.'.join(glibc)})", *sorted(packages), *_DATA_PACKAGES]


def _write_deb(app: Path, depends: list[str], level: int) -> Path:
    tree = BUILD / "deb"
    shutil.rmtree(tree, ignore_errors=True)
    shutil.copytree(app, tree / HOME, symlinks=True, copy_function=os.link)
    (tree / "usr/bin").mkdir(parents=True)
    (tree / "usr/bin/newsvol").symlink_to("/" / HOME / "newsvol")
    icon = ICON.read_text("utf-8")
    shared = {
        "applications/newsvol.desktop": (PACKAGING / "newsvol.desktop").read_text("utf-8"),
        "mime/packages/newsvol.xml": (PACKAGING / "newsvol-mime.xml").read_text("utf-8"),
        "icons/hicolor/scalable/apps/newsvol.svg": icon,
        f"icons/hicolor/scalable/mimetypes/{MIME_TYPE.replace('/', '-')}.svg": icon,
        "doc/newsvol/copyright": f"{(ROOT / 'LICENSE').read_text('utf-8')}\n"
        f"The licences of the libraries and fonts that NewsVol holds are in\n/{HOME}/_internal/{NOTICES}.\n",
    }
    for name, text in shared.items():
        _write(tree / "usr/share" / name, text)
    architecture = _output("dpkg", "--print-architecture").strip()
    control = {
        "Package": "newsvol",
        "Version": VERSION,
        "Architecture": architecture,
        "Maintainer": "The NewsVol authors <newsvol@localhost>",
        "Installed-Size": _output("du", "-sk", tree).split()[0],
        "Depends": ", ".join(depends),
        "Section": "science",
        "Priority": "optional",
        "Description": f"{SUMMARY.removeprefix('An ')}\n{_DESCRIPTION}",
    }
    _write(tree / "DEBIAN/control", "".join(f"{field}: {value}\n" for field, value in control.items()))
    _run("chmod", "-R", "go=rX", tree)
    deb = DIST / f"newsvol_{VERSION}_{architecture}.deb"
    _run("dpkg-deb", "--root-owner-group", "-Zxz", f"-z{level}", "--build", tree, deb)
    return deb


def _write_archive(app: Path, level: int) -> Path:
    archive = DIST / f"{download_name('linux')}.tar.xz"
    owner = ("--owner=0", "--group=0", "--numeric-owner")
    _run("tar", *owner, "--sort=name", "-I", f"xz -{level} -T0", "-cf", archive, "-C", app.parent, app.name)
    return archive


def _is_native(file: Path) -> bool:
    if file.is_symlink() or not file.is_file():
        return False
    with file.open("rb") as stream:
        return stream.read(4) == b"\x7fELF"


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def _output(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)
