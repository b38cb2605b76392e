"""NewsVol's engine: does this news tell anything that prices did not?"""

from importlib import import_module
from typing import TYPE_CHECKING

from newsvol.errors import NewsVolError, SettingError

__all__ = ["NewsVolError", "SettingError", "create_demo", "create_project", "open_project", "rolling_lasso"]

if TYPE_CHECKING:
    from newsvol.api import create_demo, create_project, open_project
    from newsvol.models.lasso import rolling_lasso
else:

    def __getattr__(name: str) -> object:
        # Loaded on first use, so that the window and the command line start without numpy and numba.
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(
            import_module("newsvol.models.lasso" if name == "rolling_lasso" else "newsvol.api"), name
        )

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
