"""Naming the system libraries that Qt needs on Linux. Without them Qt would abort the process."""

import ctypes
import os
import sys

# Each library with its package on Debian and Ubuntu, and on Fedora.
_ALWAYS = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl"),
    "libGL.so.1": ("libgl1", "libglvnd-glx"),
    "libX11.so.6": ("libx11-6", "libX11"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
_ON_X11 = {
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}


def missing_for_qt(platform: str = "") -> str | None:
    """What keeps Qt from opening a window on this platform (by default the one it would pick), and the remedy."""
    if sys.platform != "linux":
        return None
    usual = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    on_x11 = (platform or os.environ.get("QT_QPA_PLATFORM") or usual) == "xcb"
    needed = _ALWAYS | (_ON_X11 if on_x11 else {})
    if missing := [packages for library, packages in needed.items() if not _loads(library)]:
        debian, fedora = (" ".join(dict.fromkeys(names)) for names in zip(*missing, strict=True))
        return (
            "The window needs system libraries that are not installed.\n"
            f"  Debian or Ubuntu:  sudo apt install {debian}\n"
            f"  Fedora:            sudo dnf install {fedora}"
        )
    if on_x11 and not os.environ.get("DISPLAY"):
        return "There is no display for the window. `newsvol --help` lists what works without one."
    return None


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
