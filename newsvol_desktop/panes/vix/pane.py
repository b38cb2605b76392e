"""The VIX study's pane, which can take its topic settings from the workbench."""

from typing import Any

from newsvol.store.runs import RunRecord
from newsvol.studies.settings import Settings
from newsvol.studies.vix import STUDY
from newsvol_desktop.panes.topics.pane import TopicModelPane
from newsvol_desktop.panes.vix.view import VixView
from newsvol_desktop.workspace import Workspace


class VixPane(TopicModelPane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, STUDY, VixView)

    def receive(self, parcel: RunRecord | Settings | dict[str, Any]) -> None:
        """Open an earlier run, or put settings, or topic settings alone, in the form."""
        if not isinstance(parcel, dict):
            super().receive(parcel)
            return
        for key, value in parcel.items():
            self.form.fields[key].control.set_value(value)
        until = parcel["tuned_until"]
        tuned = f" They were tuned on data until {until}, so forecasts begin after that." if until else ""
        self.message.say(
            f"The topic settings are in the form. The topics will be fitted anew to the past alone.{tuned}"
        )
