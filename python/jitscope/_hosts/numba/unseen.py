"""Finds what has been compiled so far, and names what a new recording will not see."""

import re
from collections.abc import Iterable
from types import FunctionType
from typing import Any

from jitscope._ffi import runtime
from jitscope._ffi.function import INTERNAL
from jitscope._ffi.messages import message
from jitscope._hosts.numba import contents, earlier, naming, owners, targets
from jitscope._run import active
from jitscope._run.hosts import Unseen

_MAX_NAMES = 20


def find_compiled() -> list[Any]:
    if owners.has_generators():
        active.warn(message("earlier_generators"))
    return [each for each in owners.list_all() if _is_for_cpu(each) and _get_libraries(each)]


def list_names() -> set[str]:
    """Return the names of the user's jitted functions, whether or not they have been compiled."""
    functions = [_get_source(each) for each in owners.list_all() if _is_for_cpu(each)]
    described = [naming.describe(each) for each in functions if isinstance(each, FunctionType)]
    names = {function.name for function in described if function.role != INTERNAL}
    return names | naming.list_overloaded_names()


def _is_for_cpu(owner: Any) -> bool:
    """A cfunc has no other target."""
    return hasattr(owner, "_pyfunc") or targets.is_cpu_dispatcher(owner)


def _get_source(owner: Any) -> Any:
    # It has neither if its constructor failed.
    return getattr(owner, "py_func", None) or getattr(owner, "_pyfunc", None)


def declare_again(compiled: Iterable[Any]) -> None:
    """What an earlier profile skipped may get a probe in this one."""
    if len(active.recordings) == 1:
        runtime.forget_skips()
        for owner in compiled:
            for library in _get_libraries(owner):
                contents.get(library).declare()


def warn_of_the_rest(compiled: Iterable[Any]) -> Unseen:
    plain, callees, other_options = set(), set(), set()
    for owner in compiled:
        function = naming.describe(_get_source(owner))
        for library in _get_libraries(owner) if function.role != INTERNAL else ():
            known = contents.get(library)
            if earlier.is_lacking(known) and earlier.can_take_over(owner):
                continue
            if known.options is None:
                plain.add(function.name)
                # Numba names a function's library for the function.
                callees |= {callee.name for callee in contents.list_linked(library)}
            elif known.options != active.options:
                other_options.add(function.name)
        # A typed container may hold the address of a function's original code.
        if function.role == INTERNAL and "FunctionType" in str(getattr(owner, "signatures", "")):
            active.warn(message("earlier_containers"))
    plain |= _find_plain_ufuncs() - {name.rpartition(".")[2] for name in plain}
    if plain:
        active.warn(message("earlier_ufuncs", _list_some(plain)) + _count_the_rest(plain))
    if other_options:
        warning = message("earlier_options", _list_some(other_options))
        active.warn(warning + _count_the_rest(other_options))
    return Unseen(frozenset(plain), frozenset(callees))


def _list_some(names: set[str]) -> str:
    return ", ".join(sorted(names)[:_MAX_NAMES])


def _count_the_rest(names: set[str]) -> str:
    return message("more_names", len(names) - _MAX_NAMES) if len(names) > _MAX_NAMES else ""


def _get_libraries(owner: Any) -> list[Any]:
    if hasattr(owner, "_library"):
        return [owner._library]
    return [result.library for result in getattr(owner, "overloads", {}).values()]


def _find_plain_ufuncs() -> set[str]:
    """Nothing but its code is left of a ufunc with target="parallel", so read the symbols."""
    engine = owners.get_engine()
    names = set()
    for symbol in engine._defined_symbols if engine else ():
        prefix, _, rest = symbol.partition("._ZN")
        if prefix not in ("__ufunc__", "__gufunc__") or "jitscope" in rest:
            continue
        scopes = []
        while length := re.match(r"\d+", rest):
            end = length.end() + int(length.group())
            scopes.append(rest[length.end() : end])
            rest = rest[end:]
        is_users = scopes and not naming.is_hidden_module(".".join(scopes))
        if is_users and not scopes[-1].startswith("__numba_"):
            names.add(scopes[-1])
    return names
