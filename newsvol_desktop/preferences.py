"""What the window remembers between launches."""

import os
from pathlib import Path
from typing import Self, cast

import platformdirs
from PySide6.QtCore import QSettings

from newsvol.jobs.cache import DEFAULT_MEGABYTES

RECENT_PROJECTS = 8


class Preferences(QSettings):
    """Theme, layout, workers and recent projects, in `window.ini`. The demo project goes in `data_folder`."""

    def __init__(self, folder: Path, data_folder: Path) -> None:
        super().__init__(str(folder / "window.ini"), QSettings.Format.IniFormat)
        self.data_folder = data_folder

    @classmethod
    def of_user(cls) -> Self:
        """In the user's own folders, or all in the one that NEWSVOL_CONFIG_DIR names."""
        if folder := os.environ.get("NEWSVOL_CONFIG_DIR"):
            return cls(Path(folder).absolute(), Path(folder).absolute())
        folders = platformdirs.PlatformDirs("NewsVol", appauthor=False)
        return cls(folders.user_config_path, folders.user_data_path)

    @property
    def demo_path(self) -> Path:
        return self.data_folder / "Simulated market.newsvol"

    @property
    def theme(self) -> str:
        return str(self.value("theme", "system"))

    @property
    def workers(self) -> int | None:
        """None for as many as the machine can bear."""
        return self._count("workers", 0) or None

    @property
    def scheduler(self) -> str:
        return str(self.value("scheduler", ""))

    @property
    def cache_megabytes(self) -> int:
        return self._count("cache_megabytes", DEFAULT_MEGABYTES)

    @property
    def recent(self) -> list[Path]:
        """The latest first."""
        return [Path(path) for path in cast(list[str], self.value("recent", [], list))]

    def remember(self, project: Path) -> None:
        recent = dict.fromkeys([project, *self.recent])
        self.setValue("recent", [str(path) for path in recent][:RECENT_PROJECTS])

    def _count(self, key: str, default: int) -> int:
        stored = str(self.value(key, ""))
        return int(stored) if stored.isdecimal() else default
