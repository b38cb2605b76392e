"""What the frozen app leaves out of the libraries that it holds. Paths are those inside the app."""

import re
import sys
from pathlib import Path

# The libraries import these only for their own tests, or for work that NewsVol never asks of them.
UNUSED_MODULES = [
    *("pytest", "_pytest", "hypothesis", "mypy", "pip", "setuptools", "pkg_resources", "PyInstaller"),
    *("tkinter", "curses", "readline", "dbm", "pydoc_data", "lib2to3", "PIL._avif", "PIL.ImageQt"),
    *("skimage", "networkx", "imageio", "tifffile", "gensim.test", "numba.tests", "numba.np.ufunc.tbbpool"),
    *(f"pyarrow.{part}" for part in ("flight", "_flight", "_s3fs", "_gcsfs", "_azurefs", "_hdfs")),
    *("pyarrow._pyarrow_cpp_tests", "pyarrow.conftest", "PySide6.QtNetwork"),
]
_UNUSED_FILES = re.compile(
    r"""
    /(tests?|test_data|include|examples|sample_data)/
    | \.(h|hpp|c|cc|cpp|pyx|pxd|pxi|tp|lib|a)$
    | \.dist-info/(direct_url\.json|RECORD|sboms/)
    | ^(sklearn|statsmodels|arch)/(datasets|data)/.*\.(csv|gz|jpg|rst)$
    | arrow_(python_)?(flight|s3|gcs|azure)
    # Arrow's wheel holds each of these three times, and loads the one with a single number.
    | libarrow_python\w*\.so(\.\d+\.\d+\.\d+)?$
    | Qt6?(Network|Qml|Quick|VirtualKeyboard|Pdf|EglF[Ss]|Lottie|WaylandCompositor|WaylandEglCompositor)
    | PySide6/(Qt/)?translations/
    | /plugins/(egldeviceintegrations|generic|networkinformation|tls|wayland-graphics-integration-server)/
    | /plugins/platforms/libq(eglfs|linuxfb|minimalegl|vkkhrdisplay|vnc)
    | /plugins/.*(virtualkeyboard|qpdf)
    """,
    re.VERBOSE,
)
# On Linux the desktop's own libraries must be used, since they go with its drivers, fonts and themes. These
# others are carried, because their names differ between distributions or a desktop often lacks them.
_CARRIED_FROM_LINUX = re.compile(
    r"lib(python[\d.]+|ssl|crypto|sqlite3|ffi|bz2|mpdec|gomp|xcb-(cursor|icccm|image|keysyms|render-util|util))\.so"
)


def of_the_system(source: str) -> bool:
    """Whether a file is one of Linux's own libraries, rather than part of Python or of a wheel."""
    return sys.platform == "linux" and bool(re.fullmatch(r"(/usr)?/lib(64)?/([\w-]+/)?[^/]+", source))


def wanted(entries: list[tuple[str, str, str]]) -> list[tuple[str, str, str]]:
    """Those of PyInstaller's (name, source, kind) that ship. A link goes with the file that it points to."""

    def ships(name: str, source: str, kind: str) -> bool:
        if of_the_system(source):
            return bool(_CARRIED_FROM_LINUX.match(name))
        paths = (name, source) if kind == "SYMLINK" else (name,)
        return name.startswith("newsvol_") or not any(_UNUSED_FILES.search(Path(p).as_posix()) for p in paths)

    return [entry for entry in entries if ships(*entry)]
