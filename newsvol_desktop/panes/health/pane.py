"""The findings of the health checks, problems first. They are made afresh whenever the data changes."""

from functools import partial

from PySide6.QtWidgets import QInputDialog, QStackedLayout

from newsvol.desk import health
from newsvol.desk.findings import Finding, Fix, counted, some_of
from newsvol.jobs.runner import Job, State
from newsvol.market.exchanges import EXCHANGES
from newsvol.store import imports, listings, rows
from newsvol.store.imports import ImportRecord
from newsvol.store.kinds import KINDS
from newsvol_desktop.panes.health.card import FindingCard
from newsvol_desktop.panes.importing.choosing import choose_files
from newsvol_desktop.panes.importing.report import undo_import
from newsvol_desktop.panes.news.companies import tag_untagged
from newsvol_desktop.panes.pane import Pane
from newsvol_desktop.widgets.message import EmptyState, Message
from newsvol_desktop.widgets.parts import button, clear, column, frame, label, row, scrolled
from newsvol_desktop.workspace import Workspace

_CHECKED = (
    "NewsVol looks for unadjusted splits, stale opens, missing sessions and bars, wrong exchanges and time "
    "zones, news without prices, repeated stories and dates that jump back a year."
)


class HealthPane(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.cards: list[FindingCard] = []
        self._job: Job | None = None
        self._checked: tuple[str, list[ImportRecord]] | None = None
        self.summary, self.message = label(role="muted"), Message(closable=True)
        self.again = button("Check again", self._check)
        self.load = button("Import data…", partial(choose_files, self), "primary")
        self.empty = EmptyState("health", "", "", self.load)
        self._cards = column(spacing=10)
        # A stack with no parent would show its first page as a window, which takes the keyboard.
        body = frame()
        self._pages = QStackedLayout(body)
        self._pages.addWidget(self.empty)
        self._pages.addWidget(scrolled(column(self._cards, None, margins=(16, 0, 16, 12))))
        heading = row(label("Data health", "title"), self.summary, None, self.again, spacing=14)
        self.setLayout(column(column(heading, self.message, margins=(16, 12, 16, 2)), body, grow=body))
        self.load.hide()
        workspace.jobs.ended.connect(self._release)

    def refresh(self) -> None:
        """A check can take minutes, so a change that leaves the data alone, such as a run, starts none."""
        project = self.project

        def compare(data: tuple[str, list[ImportRecord]]) -> None:
            if data != self._checked:
                self._checked = data
                self._check()

        self.workspace.read(
            self, lambda: (rows.fingerprint(project, KINDS), imports.history(project)), compare
        )

    def _check(self) -> None:
        if self._job:
            self.workspace.jobs.cancel(self._job)
        held = any(self.workspace.contents.counts.values())
        self._show_state("Checking the data…" if held else "Nothing to check yet")
        self.load.setVisible(not held)
        self.again.setEnabled(False)
        self._job = None
        if held:
            work, failed = partial(health.check, self.project), self.message.show_error
            self._job = self.workspace.submit(self, "Checking the data", work, lambda _: None, failed)

    def _release(self, job: Job) -> None:
        if job is self._job:
            self._job = None
            self.again.setEnabled(True)
            if job.state is State.FINISHED:
                self._show_findings(job.outcome)
            else:
                self._show_state("The check did not finish")

    def _show_state(self, title: str) -> None:
        clear(self._cards)
        self.cards = []
        self.summary.clear()
        self.empty.say(title, _CHECKED)
        self._pages.setCurrentIndex(0)

    def _show_findings(self, findings: list[Finding]) -> None:
        if not findings:
            self._show_state("Nothing amiss was found")
            return
        problems = sum(finding.severity == "problem" for finding in findings)
        self.summary.setText(
            f"{counted(problems, 'problem') if problems else 'No problem'} to put right, and "
            f"{counted(len(findings) - problems, 'notice')} that studies allow for"
        )
        self.cards = [FindingCard(self.workspace, each, partial(self._apply, each.fix)) for each in findings]
        for card in self.cards:
            self._cards.addWidget(card)
        self._pages.setCurrentIndex(1)

    def _apply(self, fix: Fix | None) -> None:
        match fix:
            case Fix(action="tag"):
                tag_untagged(self, self.message)
            case Fix(action="set_exchange"):
                self._set_exchange(fix)
            case Fix(action="undo_import", import_id=int(number)):
                undo_import(self, number, self.message)
            case Fix(action="show_import"):
                self.workspace.go("import", fix.import_id)
            case Fix(action="import", kind="companies"):
                self.workspace.go("news", "companies")
            case Fix(action="import", kind=str(kind)):
                choose_files(self, f"Import {KINDS[kind].label.lower()}")

    def _set_exchange(self, fix: Fix) -> None:
        project, code = self.project, fix.exchange or self._ask_exchange()
        if code:
            self.workspace.submit(
                self,
                "Setting the exchange",
                lambda _: listings.set_exchange(project, fix.tickers, code),
                lambda _: self.message.say(f"Set the exchange of {some_of(list(fix.tickers))} to {code}."),
                self.message.show_error,
                writes=True,
            )

    def _ask_exchange(self) -> str | None:
        codes = {exchange.name: exchange.code for exchange in EXCHANGES}
        name, chosen = QInputDialog.getItem(
            self, "Set the exchange", "Where do they trade?", list(codes), editable=False
        )
        return codes[name] if chosen else None
