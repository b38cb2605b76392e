"""Compiled loops, kept on disk so that only their first use ever pays.

They go to NUMBA_CACHE_DIR if that is set, else beside their source, else (in a frozen or read-only install) to
the user's cache folder. Numba would compare a kernel with its own file alone, though it holds code from the
files around it, so here the whole package counts.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import caching

from newsvol.jobs.cache import user_cache_folder
from newsvol.jobs.version import source_digest

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(**options: Any) -> Callable[[Function], Function]:
    """`njit` with these options, cached and free of the GIL. A kernel may call only into its own package."""

    def decorate(function: Function) -> Function:
        kernel = njit(nogil=True, **options)(function)
        # With no folder to write to, each process compiles for itself.
        with suppress(RuntimeError):
            kernel._cache = _KernelCache(function)
        return cast(Function, kernel)

    return decorate


class _PackageStamp:
    _py_file: str

    def get_source_stamp(self) -> str:
        return source_digest(Path(self._py_file).parent)


class _Chosen(_PackageStamp, caching.UserProvidedCacheLocator):
    pass


class _BesideSource(_PackageStamp, caching.InTreeCacheLocator):
    pass


class _OfUser(_PackageStamp, caching.UserWideCacheLocator):
    def get_cache_path(self) -> str:
        return str(user_cache_folder() / "kernels" / Path(self._py_file).parent.name)


class _Located(caching.CompileResultCacheImpl):
    _locator_classes: list[type[object]] = [_Chosen, *[_BesideSource] * (not hasattr(sys, "frozen")), _OfUser]  # noqa: RUF012


class _KernelCache(caching.FunctionCache):
    """A damaged file or a full disk costs a compilation, and no more."""

    _impl_class = _Located

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)
