"""The command that repeats a run."""

import os
import re
import shlex
from contextlib import suppress
from typing import Any

from newsvol.errors import SettingError
from newsvol.studies.settings import Settings

SETTINGS_FILE = "settings.toml"


def repeat_command(project: str, study: str, settings: Settings) -> str:
    """`newsvol run` with each setting that is not the default, or with the settings file where `--set`
    cannot spell one. It is quoted for this system's shell.
    """
    defaults = type(settings)().model_dump(mode="json")
    values = settings.model_dump(mode="json")
    typed = {key: _as_typed(value) for key, value in values.items() if value != defaults[key]}
    options = ["--settings", SETTINGS_FILE]
    with suppress(SettingError):
        if settings.parse(typed) == settings:
            options = [word for key, text in typed.items() for word in ("--set", f"{key}={text}")]
    # A name that begins with a dash would pass for an option.
    place = f".{os.sep}{project}" if project.startswith("-") else project
    return " ".join(map(_quoted, ["newsvol", "run", place, study, *options]))


def _as_typed(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(str, value))
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _quoted(word: str) -> str:
    if os.name != "nt":
        return shlex.quote(word)
    return word if re.fullmatch(r"[\w.:=\\/-]+", word) else '"' + word.replace('"', '""') + '"'
