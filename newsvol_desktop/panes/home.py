"""Home: the ways in or, with a project open, its outlook, the studies, its data and its latest runs."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QLayout, QPushButton

from newsvol_desktop import projects, theme
from newsvol_desktop.panes import run_words
from newsvol_desktop.panes.catalogue import PANES
from newsvol_desktop.panes.pane import Pane
from newsvol_desktop.widgets.parts import (
    ElidedLabel,
    Part,
    button,
    clear,
    column,
    frame,
    label,
    row,
    scrolled,
    set_tone,
)
from newsvol_desktop.workspace import Workspace

if TYPE_CHECKING:
    from newsvol_desktop.panes.outlook import OutlookView

PAGE_WIDTH, PROJECT_PAGE_WIDTH = 1040, 1320
LATEST_RUNS = 4
_STEPS = (
    (
        "1  Import",
        "Drop news and prices on the window. Each import accounts for every row that it leaves out.",
    ),
    ("2  Run a study", "Every forecast is made out of sample, and beside a twin that has no news."),
    ("3  Read the verdict", "One sentence says whether news helped. Click any day to read its stories."),
)


class HomePane(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.outlook: OutlookView | None = None
        self.studies: dict[str, QPushButton] = {}
        role = "link" if workspace.project else ""
        self.demo = button("Open the demo", partial(projects.open_demo, workspace), role or "primary")
        self.new = button("New project…", partial(projects.new_project, self, workspace), role)
        self.open = button("Open project…", partial(projects.open_project, self, workspace), role)
        self._top, self._details = column(spacing=18), column(spacing=22)
        page = frame(column(self._top, self._details, None, spacing=22))
        page.setMaximumWidth(PROJECT_PAGE_WIDTH if workspace.project else PAGE_WIDTH)
        margins = (24, 14, 24, 20) if workspace.project else (32, 28, 32, 20)
        self.setLayout(column(scrolled(row(page, margins=margins))))
        if workspace.project:
            self._top.addLayout(self._heading())
            workspace.read(self, _load_desk, self._add_desk)
        else:
            self._top.addLayout(self._welcome())

    def refresh(self) -> None:
        clear(self._details)
        if self.workspace.project:
            self._simulated.setVisible(self.workspace.contents.simulated)
            self._details.addLayout(_equal(frame(self._holdings()), frame(self._runs()), spacing=32))
        if self.outlook:
            self.outlook.refresh()
        self._details.addLayout(self._recent())

    def _welcome(self) -> QLayout:
        self.new.setIcon(theme.icon("new"))
        self.open.setIcon(theme.icon("open"))
        ways_in = _equal(
            _offer(
                "Try it", "A simulated market: invented companies, news and prices, ready to run.", self.demo
            ),
            _offer(
                "Start your own", "One file holds your news, prices and every run made on them.", self.new
            ),
            _offer("Carry on", "Open a project of yours or a colleague's, or drop it here.", self.open),
        )
        mark = label()
        mark.setPixmap(theme.icon("newsvol").pixmap(48))
        question = label("Does this news tell anything that prices did not?", "muted")
        brand = row(mark, column(label("NewsVol", "brand"), question, spacing=0), None, spacing=14)
        steps = [
            frame(column(label(step, "heading"), label(text, "muted", wrap=True), None, spacing=4))
            for step, text in _STEPS
        ]
        return column(brand, ways_in, _section("How it works", _equal(*steps, spacing=24)), spacing=22)

    def _heading(self) -> QLayout:
        self._simulated = label("Simulated data", "badge")
        self.path = ElidedLabel(str(self.project.path), "small")
        set_tone(self._simulated, "warning")
        ways_in = row(self.new, self.open, self.demo, spacing=16)
        heading = row(label(self.project.name, "title"), self._simulated, self.path, ways_in, grow=self.path)
        heading.setAlignment(self._simulated, Qt.AlignmentFlag.AlignVCenter)
        return heading

    def _add_desk(self, desk: tuple[type["OutlookView"], dict[str, str]]) -> None:
        view, questions = desk
        self.outlook, cards = view(self.workspace, self.project, self), []
        for entry in (entry for entry in PANES if entry.name in questions):
            link = button(entry.title, partial(self.workspace.go, entry.name), "link", entry.icon)
            question = label(questions[entry.name], "muted", wrap=True)
            cards.append(frame(column(row(link, None), question, None, spacing=4, margins=10), "card"))
            self.studies[entry.name] = link
        self._top.addWidget(self.outlook)
        self._top.addLayout(_section("Run a study", _equal(*cards, spacing=8)))
        self.refresh()

    def _holdings(self) -> QLayout:
        from newsvol.store.kinds import KINDS

        contents = self.workspace.contents
        grid = QGridLayout()
        grid.setHorizontalSpacing(18)
        grid.setColumnStretch(2, 1)
        held = [kind for kind in KINDS.values() if contents.counts.get(kind.name)]
        for line, kind in enumerate(held):
            count = label(f"{contents.counts[kind.name]:,}")
            count.setFont(theme.figures_font())
            names = contents.names.get(kind.name, [])
            listed = (
                ", ".join(names) if len(names) <= 3 else f"{names[0]}, {names[1]} and {len(names) - 2:,} more"
            )
            grid.addWidget(label(kind.label), line, 0)
            grid.addWidget(count, line, 1, Qt.AlignmentFlag.AlignRight)
            grid.addWidget(ElidedLabel(listed, "muted"), line, 2)
        empty = label("Nothing yet. A study needs news and prices.", "muted")
        more = button("Import data…", partial(self.workspace.go, "import"), "link")
        return _section("Rows held", grid if held else empty, row(more, None), None)

    def _runs(self) -> QLayout:
        lines: list[Part] = []
        titles = {entry.name: entry.title for entry in PANES}
        for record in self.workspace.contents.runs[:LATEST_RUNS]:
            title = f"{titles[record.study]}, run {record.id}"
            link = button(title, partial(self.workspace.go, record.study, record), "link")
            name = ElidedLabel(record.name)
            heading = row(link, name, label(run_words.finished(record), "small"), grow=name)
            lines.append(column(heading, ElidedLabel(record.summary["verdict"], "muted"), spacing=0))
        return _section("Latest runs", *(lines or [label("None yet.", "muted")]), None)

    def _recent(self) -> QLayout:
        project = self.workspace.project
        lines = []
        for path in self.workspace.preferences.recent:
            if project is None or path != project.path:
                folder = ElidedLabel(str(path.parent), "small")
                link = button(path.stem, partial(self.workspace.open_project, path), "link")
                lines.append(row(link, folder, spacing=12, grow=folder))
        return _section("Recent projects", column(*lines, spacing=2)) if lines else column()


def _load_desk() -> tuple[type["OutlookView"], dict[str, str]]:
    """The outlook's view and each study's question, whose libraries load off the GUI thread."""
    from newsvol.studies.catalogue import STUDIES
    from newsvol_desktop.panes.outlook import OutlookView

    return OutlookView, {name: study.question for name, study in STUDIES.items()}


def _offer(title: str, text: str, action: QPushButton) -> QFrame:
    words = (label(title, "verdict"), label(text, "muted", wrap=True))
    return frame(column(*words, None, 4, row(action, None), spacing=6, margins=16), "card")


def _section(title: str, *parts: Part) -> QLayout:
    return column(label(title, "heading"), frame(role="rule"), *parts)


def _equal(*parts: QFrame, spacing: int = 12) -> QLayout:
    layout = row(spacing=spacing)
    for part in parts:
        layout.addWidget(part, 1)
    return layout
