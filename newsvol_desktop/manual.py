"""Help: the manual's pages in a window of their own, with no browser and no network."""

import re
from dataclasses import asdict
from itertools import pairwise
from string import Template

from markdown_it import MarkdownIt
from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QTextBrowser, QWidget

from newsvol_desktop import theme
from newsvol_desktop.widgets.parts import column, frame, row, tool
from newsvol_desktop.widgets.search import search_box
from newsvol_resources.pages import manual_folder

CONTENTS = "index.md"
# A pane that is not here has a page of its own name.
_PANE_PAGES = {
    "home": "tour.md",
    "import": "data-panes.md#import",
    "news": "data-panes.md#news",
    "prices": "data-panes.md#prices",
    "health": "data-health.md",
}
PICTURE_WIDTH = 760
_PAGE = Qt.ItemDataRole.UserRole


def anchor_of(heading: str) -> str:
    """As GitHub spells it, so that one link serves there and here."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def as_html(markdown: str) -> str:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = parser.parse(markdown)
    for token, following in pairwise([*tokens, tokens[-1]]):
        if token.type == "heading_open":
            token.attrSet("id", anchor_of(following.content))
        elif token.type == "table_open":
            token.attrSet("width", "100%")
        elif token.type in ("code_block", "fence"):
            token.content = token.content.rstrip()
        for picture in (child for child in token.children or () if child.type == "image"):
            picture.attrSet("width", PICTURE_WIDTH)
    return str(parser.renderer.render(tokens, parser.options, {}))


class _Reader(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        path = QUrl(name).path()
        if path.endswith(".md"):
            return f"<html>{as_html((manual_folder() / path).read_text('utf-8'))}</html>"
        return super().loadResource(kind, name)


class ManualWindow(QWidget):
    """The pages that `index.md` lists on the left, narrowed by a search, and one page on the right."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("NewsVol manual")
        self.reader = _Reader(openLinks=False, searchPaths=[str(manual_folder())])
        self.reader.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.reader.document().setDocumentMargin(24)
        self.pages, self.search = QListWidget(), search_box("Search the manual")
        self.page = ""
        back = tool("left", "Back (Alt+Left)", self.reader.backward)
        side = frame(column(row(back, self.search), self.pages, margins=8), "panel")
        side.setFixedWidth(230)
        self.setLayout(row(side, self.reader, spacing=0))
        self.resize(PICTURE_WIDTH + 310, 680)
        self.pages.ensurePolished()
        listed = re.findall(r"\[(.+?)\]\(([\w-]+\.md)\)", (manual_folder() / CONTENTS).read_text("utf-8"))
        for title, page in [("Contents", CONTENTS), *listed]:
            item = QListWidgetItem(title, self.pages)
            item.setData(_PAGE, page)
        self.reader.backwardAvailable.connect(back.setEnabled)
        self.reader.anchorClicked.connect(self._follow)
        self.reader.sourceChanged.connect(self._mark)
        self.pages.currentItemChanged.connect(self._choose)
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(self._find_next)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        QShortcut(QKeySequence.StandardKey.Cancel, self, self.close)
        self._restyle()

    def open_for(self, pane: str) -> None:
        page = _PANE_PAGES.get(pane, f"{pane}.md")
        self.search.clear()
        self._turn_to(page)
        self.show()
        self.raise_()
        self.activateWindow()
        # Only a page that has been laid out can scroll.
        self.reader.scrollToAnchor(QUrl(page).fragment())
        self.reader.setFocus()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._restyle()
            self.reader.reload()

    def _restyle(self) -> None:
        sheet = Template((theme.RESOURCES / "themes" / "manual.css").read_text("utf-8"))
        self.reader.document().setDefaultStyleSheet(sheet.substitute(asdict(theme.colours())))

    def _turn_to(self, page: str) -> None:
        self.reader.setSource(QUrl(page), self.reader.document().ResourceType.HtmlResource)

    def _follow(self, link: QUrl) -> None:
        self._turn_to(f"{link.path() or self.page}#{link.fragment()}".rstrip("#"))

    def _items(self) -> list[QListWidgetItem]:
        return [self.pages.item(line) for line in range(self.pages.count())]

    def _mark(self, source: QUrl) -> None:
        self.page = source.path()
        self.pages.setCurrentItem(next(item for item in self._items() if item.data(_PAGE) == self.page))

    def _choose(self, item: QListWidgetItem | None) -> None:
        if item and item.data(_PAGE) != self.page:
            self._turn_to(item.data(_PAGE))
            self.reader.find(self.search.text())

    def _narrow(self, wanted: str) -> None:
        self.pages.blockSignals(True)
        for item in self._items():
            text = " ".join((manual_folder() / item.data(_PAGE)).read_text("utf-8").split())
            item.setHidden(wanted.casefold() not in text.casefold())
        self.pages.blockSignals(False)

    def _find_next(self) -> None:
        """Mark the next match on this page, or else the first on the next page that has one."""
        if not self.reader.find(self.search.text()):
            items, after = self._items(), self.pages.currentRow() + 1
            if found := next((item for item in items[after:] + items[:after] if not item.isHidden()), None):
                self._turn_to(found.data(_PAGE))
                self.reader.moveCursor(self.reader.textCursor().MoveOperation.Start)
                self.reader.find(self.search.text())
