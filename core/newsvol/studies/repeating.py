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
    with suppress(SettingError):
        if settings.parse({key: text.strip() for key, text in typed.items()}) == settings:
            return _command(
                project, study, [word for pair in typed.items() for word in ("--set", "=".join(pair))]
            )
    return command_with_file(project, study)


def command_with_file(project: str, study: str) -> str:
    return _command(project, study, ["--settings", SETTINGS_FILE])


def _command(project: str, study: str, options: list[str]) -> str:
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
