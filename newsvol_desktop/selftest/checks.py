"""How the self-test reports, and how it fails."""

from newsvol_desktop.driver import Driver
from newsvol_desktop.widgets.message import Message


class Failure(Exception):
    """NewsVol did not do what it should."""


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Failure(otherwise)


def require_no_error(driver: Driver) -> None:
    for message in driver.window.findChildren(Message):
        require(not (message.isVisible() and message.property("tone") == "error"), message.text())


def say(text: str) -> None:
    print(text, flush=True)
