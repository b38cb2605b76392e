import configparser
import importlib
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from newsvol_resources.pages import manual_folder

ROOT = Path(__file__).resolve().parents[1]
on_debian = pytest.mark.skipif(not shutil.which("dpkg-deb"), reason="needs Debian's tools")


@pytest.fixture
def script(monkeypatch, tmp_path):
    """Imports a module of packaging/, which then builds into the test's own folder."""
    monkeypatch.syspath_prepend(ROOT / "packaging")

    def load(name):
        module = importlib.import_module(name)
        for folder in ("BUILD", "DIST"):
            monkeypatch.setattr(module, folder, tmp_path, raising=False)
        return module

    return load


@pytest.fixture
def app(tmp_path):
    """Stands in for the frozen app."""
    for name in ("newsvol", "_internal/a b/$price.txt"):
        (tmp_path / "app" / "newsvol" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "app" / "newsvol" / name).write_text(name)
    return tmp_path / "app" / "newsvol"


def files_in(folder):
    found = (file for file in folder.rglob("*") if file.is_file() and "__pycache__" not in file.parts)
    return {file.relative_to(folder).as_posix() for file in found}


def test_the_wheel_built_from_the_sdist_holds_every_file_and_finds_its_manual(tmp_path):
    def build(kind, source):
        command = [sys.executable, "-m", "hatchling", "build", "-t", kind, "-d", tmp_path / kind]
        subprocess.run(command, cwd=source, check=True, capture_output=True)
        return next((tmp_path / kind).iterdir())

    with tarfile.open(build("sdist", ROOT)) as sdist:
        sdist.extractall(tmp_path / "source", filter="data")
    site = tmp_path / "site"
    with zipfile.ZipFile(build("wheel", next((tmp_path / "source").iterdir()))) as wheel:
        wheel.extractall(site)

    assert files_in(site / "newsvol") == files_in(ROOT / "core" / "newsvol")
    assert files_in(site / "newsvol_desktop") == files_in(ROOT / "newsvol_desktop")
    pages = {f"manual/{page}" for page in files_in(manual_folder())}
    assert "manual/installing.md" in pages
    assert files_in(site / "newsvol_resources") == files_in(ROOT / "resources" / "newsvol_resources") | pages
    ask = "from newsvol_resources.pages import manual_folder; print(manual_folder())"
    found = subprocess.check_output([sys.executable, "-c", ask], cwd=site, text=True)
    assert Path(found.strip()) == site / "newsvol_resources" / "manual"


@pytest.mark.parametrize(
    ("name", "ships"),
    [
        ("pyarrow/libarrow_python.so.2700", True),
        ("pyarrow/libarrow_python.so.2700.0.0", False),
        ("pyarrow/arrow_flight.dll", False),
        ("PySide6/Qt/lib/libQt6Test.so.6", True),
        ("PySide6/Qt/plugins/platforms/libqwayland.so", True),
        ("PySide6/plugins/platforms/qwindows.dll", True),
        ("PySide6/Qt/lib/QtVirtualKeyboard.framework/Versions/A/QtVirtualKeyboard", False),
        ("scipy/stats/tests/data.npz", False),
        ("newsvol_resources/examples/tour.c", True),
    ],
)
def test_only_what_is_unused_is_left_out(script, name, ships):
    assert bool(script("contents").wanted([(name, f"/environment/{name}", "BINARY")])) == ships


def test_a_link_is_left_out_with_its_file(script):
    assert not script("contents").wanted([("libtls.so", "PySide6/Qt/plugins/tls/libtls.so", "SYMLINK")])


def test_the_notices_cover_what_ships_and_nothing_else(script, tmp_path):
    modules = [
        (name, importlib.util.find_spec(name).origin, "PYMODULE") for name in ("PySide6", "matplotlib")
    ]
    notices = script("licences").write_licences(modules, tmp_path).read_text("utf-8")
    for words in (
        "GNU LESSER GENERAL PUBLIC LICENSE",
        "Bitstream",
        "SIL OPEN FONT LICENSE",
        "PYTHON SOFTWARE",
    ):
        assert words in notices
    assert not re.search(r"^pandas \d", notices, re.MULTILINE)


@pytest.mark.parametrize(
    "name", ["libreadline.so.8", "PySide6/Qt6VirtualKeyboard.dll", "fonts/DarkGardenMK.pfb"]
)
def test_a_file_under_the_gpl_alone_stops_the_build(script, tmp_path, name):
    with pytest.raises(SystemExit, match=name):
        script("licences").write_licences([(name, f"/environment/{name}", "BINARY")], tmp_path)


@pytest.mark.parametrize(
    ("terms", "refused"), [("GPL-3.0-only", True), ("LGPL-3.0-only OR GPL-2.0-only", False), ("MIT", False)]
)
def test_a_library_under_the_gpl_alone_stops_the_build(script, tmp_path, monkeypatch, terms, refused):
    about = tmp_path / "sample-1.dist-info"
    about.mkdir()
    (about / "METADATA").write_text(f"Name: sample\nVersion: 1\nLicense-Expression: {terms}\n")
    (about / "RECORD").write_text("sample.py,,\nsample-1.dist-info/METADATA,,\n")
    (tmp_path / "sample.py").touch()
    licences = script("licences")
    monkeypatch.setattr(
        licences.metadata, "distributions", lambda: [licences.metadata.PathDistribution(about)]
    )
    entries = [("sample", str(tmp_path / "sample.py"), "PYMODULE")]
    if refused:
        with pytest.raises(SystemExit, match="sample"):
            licences.write_licences(entries, tmp_path)
    else:
        assert f"sample 1 ({terms})" in licences.write_licences(entries, tmp_path).read_text("utf-8")


@on_debian
@pytest.mark.skipif(not shutil.which("objdump"), reason="needs binutils")
def test_the_deb_declares_what_it_links_and_opens_projects_from_the_desktop(script, app, tmp_path):
    # dpkg-deb links bzip2's library, so it stands in for one of the app's own.
    shutil.copy(shutil.which("dpkg-deb"), app / "_internal" / "libparquet.so.1")
    deb, archive = script("linux").make_installers(app, quick=True)

    depends = subprocess.check_output(["dpkg-deb", "--field", deb, "Depends"], text=True)
    assert re.match(r"libc6 \(>= 2\.\d\d\), .*libbz2-1\.0, .*fonts-noto-cjk", depends)
    subprocess.run(["dpkg-deb", "--extract", deb, tmp_path / "root"], check=True)
    assert (tmp_path / "root/usr/bin/newsvol").readlink() == Path("/opt/newsvol/newsvol")
    assert (tmp_path / "root/opt/newsvol/newsvol").stat().st_mode & 0o777 == 0o755
    menu = configparser.ConfigParser(interpolation=None)
    menu.read(tmp_path / "root/usr/share/applications/newsvol.desktop")
    kind = ElementTree.parse(tmp_path / "root/usr/share/mime/packages/newsvol.xml").find("{*}mime-type")
    assert kind.find("{*}glob").get("pattern") == "*.newsvol"
    assert menu["Desktop Entry"]["MimeType"] == f"{kind.get('type')};"
    assert any((tmp_path / "root/usr/share/icons").rglob(f"{kind.get('type').replace('/', '-')}.svg"))
    with tarfile.open(archive) as portable:
        assert {f"newsvol/{name}" for name in files_in(app)} <= set(portable.getnames())


def test_the_uninstaller_names_each_file_before_its_folder(script, app):
    assert list(script("windows").removal_steps(app)) == [
        r'Delete "$INSTDIR\newsvol"',
        r'Delete "$INSTDIR\_internal\a b\$$price.txt"',
        r'RMDir "$INSTDIR\_internal\a b"',
        r'RMDir "$INSTDIR\_internal"',
    ]


@pytest.mark.skipif(not shutil.which("makensis"), reason="needs NSIS")
def test_nsis_compiles_the_installer_without_a_warning(script, app):
    (installer,) = script("windows").make_installers(app, quick=True)
    assert installer.read_bytes().startswith(b"MZ")
