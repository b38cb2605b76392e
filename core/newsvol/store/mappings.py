"""Saved import options, by the signature of a file's layout. They belong to the analyst, not to a project."""

import builtins
import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import platformdirs

from newsvol.errors import NewsVolError


@dataclass(frozen=True)
class SavedMapping:
    signature: str
    options: dict[str, Any]
    name: str = ""


def save(signature: str, options: dict[str, Any], name: str = "") -> None:
    """Remember the options for files of this layout, in place of any saved before."""
    _write([*_others(signature), SavedMapping(signature, options, name)])


def find(signature: str) -> dict[str, Any] | None:
    return next((saved.options for saved in list() if saved.signature == signature), None)


def list() -> builtins.list[SavedMapping]:
    """The saved mappings, the latest last."""
    path = _path()
    try:
        return [SavedMapping(**saved) for saved in json.loads(path.read_bytes())]
    except FileNotFoundError:
        return []
    except (OSError, ValueError, TypeError) as error:
        raise NewsVolError(
            f"The saved mappings in {path} cannot be read. Mend or delete that file."
        ) from error


def delete(signature: str) -> None:
    _write(_others(signature))


def _others(signature: str) -> builtins.list[SavedMapping]:
    return [saved for saved in list() if saved.signature != signature]


def _path() -> Path:
    folder = os.environ.get("NEWSVOL_CONFIG_DIR") or platformdirs.user_config_dir("NewsVol", appauthor=False)
    return Path(folder) / "mappings.json"


def _write(mappings: builtins.list[SavedMapping]) -> None:
    path = _path()
    draft = path.with_suffix(f".{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(json.dumps([asdict(saved) for saved in mappings], indent=2), encoding="utf-8")
        draft.replace(path)
    except OSError as error:
        raise NewsVolError(f"Cannot save the mapping in {path}: {error.strerror}.") from None
