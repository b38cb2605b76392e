"""The application's icon, drawn from its SVG in the formats that each system wants."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from product import ICON

PIXELS = 1024


def write_icon(path: Path) -> Path:
    """In the format of the path's ending: `.ico` for Windows, `.icns` for macOS."""
    image = QImage(PIXELS, PIXELS, QImage.Format.Format_RGBA8888)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    Image.frombytes("RGBA", (PIXELS, PIXELS), bytes(image.constBits())).save(path)
    return path
