"""NewsVol's engine: does this news tell anything that prices did not?"""

from typing import TYPE_CHECKING

__all__ = ["rolling_lasso"]

if TYPE_CHECKING:
    from newsvol.models.lasso import rolling_lasso
else:

    def __getattr__(name: str) -> object:
        # Loaded on first use, so that the window and the command line start without numpy and numba.
        if name == "rolling_lasso":
            from newsvol.models.lasso import rolling_lasso

            return rolling_lasso
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
