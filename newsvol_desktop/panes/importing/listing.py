"""The lists of the Import pane: each item is a name over a line about it."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from newsvol_desktop import theme
from newsvol_desktop.widgets.parts import as_tip
from newsvol_desktop.widgets.table_model import Index

ITEM_HEIGHT = 42
_NAME, _ABOUT, _COLOUR = (Qt.ItemDataRole.UserRole + offset for offset in range(3))


class Listing(QListWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setItemDelegate(_TwoLines(self))
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def set_lines(self, lines: list[tuple[str, str, str]], current: int) -> None:
        """Each line is a name, what is said of it, and that remark's colour in the theme. Emits nothing."""
        self.blockSignals(True)
        while self.count() > len(lines):
            self.takeItem(self.count() - 1)
        for position, line in enumerate(lines):
            item = self.item(position) or QListWidgetItem(self)
            for role, text in zip((_NAME, _ABOUT, _COLOUR), line, strict=True):
                item.setData(role, text)
            item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{line[0]}, {line[1]}")
            item.setToolTip(as_tip(f"{line[0]}\n{line[1]}"))
        self.setCurrentRow(current)
        self.blockSignals(False)

    def about(self, position: int) -> str:
        return str(self.item(position).data(_ABOUT))


class _TwoLines(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, ITEM_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        option.widget.style().drawPrimitive(
            QStyle.PrimitiveElement.PE_PanelItemViewItem, option, painter, option.widget
        )
        area, colours = option.rect.adjusted(7, 5, -6, -5), theme.colours()
        lines = (
            (_NAME, option.font, colours.text, Qt.AlignmentFlag.AlignTop, Qt.TextElideMode.ElideMiddle),
            (
                _ABOUT,
                theme.small_font(),
                getattr(colours, index.data(_COLOUR)),
                Qt.AlignmentFlag.AlignBottom,
                Qt.TextElideMode.ElideRight,
            ),
        )
        for role, font, colour, edge, cut in lines:
            painter.setFont(font)
            painter.setPen(QColor(colour))
            painter.drawText(area, edge, QFontMetrics(font).elidedText(index.data(role), cut, area.width()))
