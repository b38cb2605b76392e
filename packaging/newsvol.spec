# The frozen app, for every system: dist/newsvol, and on macOS dist/NewsVol.app. build.py makes the installers.
import py_compile
import sys
from importlib.util import cache_from_source
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)
from contents import UNUSED_MODULES, wanted
from icons import write_icon
from licences import write_licences
from product import MIME_TYPE, PACKAGING, ROOT, VERSION

PACKAGES = [ROOT / "core" / "newsvol", ROOT / "newsvol_desktop", ROOT / "resources" / "newsvol_resources"]
# numba keys its cache on each kernel's source file, and the LGPL asks that its libraries can be replaced.
KEPT_AS_SOURCE = [*(package.name for package in PACKAGES), "gensim", "PySide6", "shiboken6"]
EXTRAS = ["distributed", "jax", "optax", "SudachiDict-small", "SudachiPy"]
WINDOWS, MACOS = sys.platform == "win32", sys.platform == "darwin"
work = Path(workpath)


def own_files():
    """Each file of NewsVol's packages, with its path in the app."""
    for package in PACKAGES:
        for file in sorted(package.rglob("*")):
            if file.is_file() and "__pycache__" not in file.parts:
                yield file, file.relative_to(package.parent)


def bytecode(datas):
    """An installed app cannot write its own, and would compile its source files at every start."""
    for name, source, _ in datas:
        if name.endswith(".py") and Path(name).parts[0] in KEPT_AS_SOURCE:
            cached, mode = cache_from_source(name), py_compile.PycInvalidationMode.CHECKED_HASH
            yield cached, py_compile.compile(source, str(work / "bytecode" / cached), name, True, 0, mode), "DATA"


analysis = Analysis(
    [str(ROOT / "newsvol_desktop" / "__main__.py")],
    pathex=[str(package.parent) for package in PACKAGES],
    # Studies and panes load when first used, and these libraries find their parts by name.
    hiddenimports=[
        *(".".join(name.with_suffix("").parts) for _, name in own_files() if name.match("[!_]*.py")),
        *collect_submodules("jaxlib"),
        *collect_submodules("distributed.protocol"),
        *collect_submodules("fontTools.ttLib.tables"),
        *("distributed", "python_calamine", "sudachidict_small", "tzdata", "xlsxwriter"),
    ],
    binaries=[*collect_dynamic_libs("xgboost"), *collect_dynamic_libs("jaxlib")],
    datas=[
        *((str(file), str(name.parent)) for file, name in own_files() if file.suffix != ".py"),
        (str(ROOT / "docs"), "newsvol_resources/manual"),
        # A run records the versions of the libraries.
        *(found for name in ("newsvol", *EXTRAS) for found in copy_metadata(name, recursive=True)),
        *collect_data_files("xgboost", includes=["VERSION"]),
    ],
    hooksconfig={"matplotlib": {"backends": ["Agg", "SVG"]}},
    runtime_hooks=[str(PACKAGING / "null_streams.py")],
    module_collection_mode=dict.fromkeys(KEPT_AS_SOURCE, "py"),
    excludes=UNUSED_MODULES,
)
binaries, datas = wanted(analysis.binaries), wanted(analysis.datas)
licences = write_licences([*analysis.scripts, *analysis.pure, *binaries, *datas], work)
datas += [*bytecode(datas), (licences.name, str(licences), "DATA"), ("LICENSE", str(ROOT / "LICENSE"), "DATA")]

icon = str(write_icon(work / ("newsvol.ico" if WINDOWS else "newsvol.icns"))) if WINDOWS or MACOS else None
modules = PYZ(analysis.pure)
# This hook would give each process a temporary folder, which Cancel leaves behind, and a new scan of the fonts.
scripts = [script for script in analysis.scripts if script[0] != "pyi_rth_mplconfig"]
# Whether each has a console. Windows needs one program of each kind; elsewhere one does for both.
consoles = {"newsvol": True, "newsvolw": False} if WINDOWS else {"newsvol": not MACOS}
programs = [
    EXE(modules, scripts, exclude_binaries=True, name=name, console=console, icon=icon, upx=False)
    for name, console in consoles.items()
]
folder = COLLECT(*programs, binaries, datas, name="newsvol", upx=False)

if MACOS:
    project_type = "newsvol.project"
    BUNDLE(
        folder,
        name="NewsVol.app",
        icon=icon,
        bundle_identifier="newsvol.desktop",
        version=VERSION,
        info_plist={
            "LSApplicationCategoryType": "public.app-category.finance",
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "NewsVol project",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [project_type],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": project_type,
                    "UTTypeDescription": "NewsVol project",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {
                        "public.filename-extension": ["newsvol"],
                        "public.mime-type": [MIME_TYPE],
                    },
                }
            ],
        },
    )
