"""Names what PyTensor's Numba back end generates after its graphs and Ops.

To Numba, every graph is numba_funcified_fgraph, and every Op is a cache wrapper around some
implementation. The wrapper gets the Op's name, and all else of PyTensor's is hidden.
"""

import functools
import sys
import threading
from collections.abc import Callable
from typing import Any

from jitscope._ffi.function import Function
from jitscope._ffi.messages import message
from jitscope._hosts.numba import naming
from jitscope._run import active


class _Nesting(threading.local):
    depth = 0


_nesting = _Nesting()


def install(module: dict[str, Any]) -> None:
    if not {"numba_funcify_ensure_cache", "_njit"} <= module.keys():
        active.warn(message("unknown_pytensor"))
        return
    naming.hide_package("pytensor")
    convert, njit = module["numba_funcify_ensure_cache"], module["_njit"]
    module["numba_funcify_ensure_cache"] = functools.partial(_convert_and_name, convert)
    module["_njit"] = functools.partial(_decorate_and_hide, njit)


def _decorate_and_hide(njit: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """PyTensor generates source text too, which belongs to no module."""
    decorator = njit(*args, **kwargs)

    def decorate(function: Any) -> Any:
        if getattr(function, "__module__", "") is None:
            naming.hide(function)
        return decorator(function)

    return decorate if not (args and callable(args[0])) else decorator


def _convert_and_name(convert: Callable[..., Any], op: Any, *args: Any, **kwargs: Any) -> Any:
    depth = _nesting.depth
    _nesting.depth += 1
    try:
        converted, key = convert(op, *args, **kwargs)
    finally:
        _nesting.depth = depth

    if hasattr(op, "toposort"):
        name = getattr(op, "name", None) or f"graph of {', '.join(map(str, op.outputs))}"
    elif isinstance(op, sys.modules["pytensor.scalar.basic"].ScalarOp) and depth > 1:
        # These are the body of an Elemwise's loop, which must go on vectorising.
        return converted, key
    else:
        name = str(op)
    # The graph's own Ops run once for each call of it, so even a small one can afford a probe.
    described = Function(name, file="<pytensor>", always=depth <= 1)
    naming.rename(getattr(converted, "py_func", converted), described)
    return converted, key
