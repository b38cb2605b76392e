# The recipe for the frozen app: `pyinstaller packaging/newsvol.spec` builds dist/newsvol.
from pathlib import Path

from PyInstaller.utils.hooks import (
    collect_data_files,
    collect_dynamic_libs,
    collect_submodules,
    copy_metadata,
)

root = Path(SPECPATH).parent
analysis = Analysis(
    [str(root / "newsvol_desktop" / "__main__.py")],
    pathex=[str(root), str(root / "core"), str(root / "resources")],
    # Studies and panes load when first used, and pandas finds its Excel engines by name.
    hiddenimports=[
        *(name for package in ("newsvol", "newsvol_desktop") for name in collect_submodules(package)),
        *collect_submodules("chardet"),
        *collect_submodules("jaxlib"),
        "sudachidict_small",
        "python_calamine",
        "xlsxwriter",
    ],
    binaries=[*collect_dynamic_libs("xgboost"), *collect_dynamic_libs("jaxlib")],
    datas=[
        *copy_metadata("newsvol", recursive=True),
        *(
            found
            for package in ("newsvol_resources", "xgboost", "chardet", "gensim", "sudachipy", "sudachidict_small")
            for found in collect_data_files(package)
        ),
    ],
    # numba keys its cache on each kernel's source file, so that file must be there.
    module_collection_mode={"newsvol": "py"},
    excludes=["tkinter", "pytest", "hypothesis", "mypy"],
)
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="newsvol")
COLLECT(program, analysis.binaries, analysis.datas, name="newsvol")
