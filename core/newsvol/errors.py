"""The errors that an analyst is meant to read."""


class NewsVolError(Exception):
    """Something that the analyst can put right. The message names the cause and, where it can, the remedy."""


class SettingError(NewsVolError):
    """An error that one setting or import option causes, so that a form can show it beside that field."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(field, message)
        self.field = field
        self.message = message

    def __str__(self) -> str:
        return self.message
