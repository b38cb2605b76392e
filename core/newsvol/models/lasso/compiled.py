"""How the LASSO's loops are compiled.

They allocate nothing, so numba's reference counting is off: they compile sooner and calls cost less.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba.extending import register_jitable

from newsvol.jobs.kernels import compiled

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz"}}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls."""
    return compiled(**_OPTIONS)(function)


def subroutine(function: Function) -> Function:
    """Compile a function into the kernels that call it, without the slow-to-build wrapper for Python."""
    return cast(Function, register_jitable(no_cfunc_wrapper=True, **_OPTIONS)(function))
