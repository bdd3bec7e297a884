"""Finds the functions that a new recording will not see."""

import gc
import re
from collections.abc import Iterator
from typing import Any

from numba.core.ccallback import CFunc
from numba.core.dispatcher import Dispatcher
from numba.core.registry import cpu_target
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
    found = {function.name for function in described if function.role != INTERNAL}
    short_names = {name.rpartition(".")[2] for name in found}
    names = sorted(found | (_find_plain_ufuncs() - short_names))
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


def _find_plain_ufuncs() -> set[str]:
    """Nothing but its code is left of a ufunc with target="parallel", so read the symbols."""
    # Asking for the context would create it, which takes time and fixes its configuration.
    context = vars(cpu_target).get("_toplevel_target_context")
    names = set()
    for symbol in context.codegen()._engine._defined_symbols if context else ():
        prefix, _, rest = symbol.partition("._ZN")
        if prefix not in ("__ufunc__", "__gufunc__") or "jitscope" in rest:
            continue
        scopes = []
        while length := re.match(r"\d+", rest):
            end = length.end() + int(length.group())
            scopes.append(rest[length.end() : end])
            rest = rest[end:]
        if scopes and scopes[0] != "numba" and not scopes[-1].startswith("__numba_"):
            names.add(scopes[-1])
    return names
