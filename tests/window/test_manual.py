import re

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtTest import QTest

from newsvol_desktop.manual import CONTENTS, anchor_of
from newsvol_resources.pages import manual_folder

PAGES = {page.name: page.read_text("utf-8") for page in manual_folder().glob("*.md")}


def links_of(text):
    return re.findall(r"\]\(([^)\s]+)\)", text)


def test_the_contents_list_every_page():
    assert set(links_of(PAGES[CONTENTS])) == PAGES.keys() - {CONTENTS}


@pytest.mark.parametrize("page", sorted(PAGES))
def test_every_link_leads_somewhere_in_the_manual(page):
    for link in links_of(PAGES[page]):
        file, _, anchor = link.partition("#")
        assert not file.startswith("..") and (manual_folder() / (file or page)).is_file(), link
        if anchor:
            assert anchor in map(anchor_of, re.findall(r"^#+ (.+)", PAGES[file or page], re.M)), link


def test_help_opens_at_the_page_for_each_pane(launch, project):
    driver = launch(project)
    menus = driver.window.menus
    (action,) = [
        each
        for each in driver.window.findChildren(type(menus.recent.menuAction()))
        if each.shortcut() == "F1"
    ]
    expected = {"home": "tour", "import": "data panes", "news": "data panes", "prices": "data panes"}
    for name, entry in driver.window.entries.items():
        driver.visit(name)
        action.trigger()
        assert menus.manual.isVisible()
        assert expected.get(name, entry.title.lower()) in menus.manual.pages.currentItem().text().lower()
        assert PAGES[menus.manual.page].splitlines()[0][2:] in menus.manual.reader.toPlainText()


def test_links_back_and_search(launch):
    manual = launch().window.menus.manual
    manual.open_for("index")
    manual.reader.anchorClicked.emit(QUrl("project-format.md#tables"))
    assert manual.pages.currentItem().text() == "Project format"
    assert manual.reader.verticalScrollBar().value() > 0
    manual.reader.backward()
    assert manual.page == CONTENTS

    manual.search.setText("rogers-satchell")
    QTest.keyClick(manual.search, Qt.Key.Key_Return)
    assert manual.reader.textCursor().selectedText() == "Rogers-Satchell"
    shown = [manual.pages.item(line) for line in range(manual.pages.count())]
    assert {item.data(Qt.ItemDataRole.UserRole) for item in shown if not item.isHidden()} == {
        name for name, text in PAGES.items() if "Rogers-Satchell" in text
    }
