"""Finds the functions that a new recording will not see."""

import gc
from collections.abc import Iterator
from typing import Any

from numba.core.ccallback import CFunc
from numba.core.dispatcher import Dispatcher
from numba.np.ufunc.ufuncbuilder import UFuncDispatcher

from jitscope._function import INTERNAL
from jitscope._numba import contents, naming

_MAX_NAMES = 20


def collect_warnings() -> list[str]:
    described = (
        naming.describe(source)
        for source, libraries in _find_compiled()
        if any(contents.get(library).body is None for library in libraries)
    )
    names = sorted({function.name for function in described if function.role != INTERNAL})
    if not names:
        return []
    listed = ", ".join(names[:_MAX_NAMES])
    if len(names) > _MAX_NAMES:
        listed += f" and {len(names) - _MAX_NAMES} more"
    return [f"compiled before profiling started, so those versions are not seen: {listed}"]


def _find_compiled() -> Iterator[tuple[Any, list[Any]]]:
    for candidate in gc.get_objects():
        # isinstance would trip over dead weak proxies.
        kind = type(candidate)
        if issubclass(kind, (Dispatcher, UFuncDispatcher)):
            results = getattr(candidate, "overloads", {}).values()
            if libraries := [result.library for result in results]:
                yield candidate.py_func, libraries
        elif issubclass(kind, CFunc) and hasattr(candidate, "_library"):
            yield candidate._pyfunc, [candidate._library]
