"""Knows every object that owns code of Numba's: dispatchers, ufuncs' dispatchers and cfuncs.

Those from before the hooks went in are found by one search of the heap. The hooks report the rest,
so that a later profile starts as quickly with millions of objects as with none.
"""

import functools
import gc
import weakref
from collections.abc import Iterable
from contextlib import suppress
from itertools import compress
from typing import Any

from numba._dynfunc import _Generator
from numba.core import types
from numba.core.registry import cpu_target
from numba.core.types.abstract import _typecache

from jitscope._hosts.numba.original import Original

_KINDS = {
    ("numba.core.dispatcher", "Dispatcher"),
    ("numba.np.ufunc.ufuncbuilder", "UFuncDispatcher"),
    ("numba.core.ccallback", "CFunc"),
}

_by_address: dict[int, weakref.ref[Any]] = {}
_may_have_generators = False


def add(owner: Any) -> None:
    address = id(owner)
    _by_address[address] = weakref.ref(owner, lambda _: _by_address.pop(address, None))


def list_all() -> list[Any]:
    _add_earlier()
    return [owner for each in list(_by_address.values()) if (owner := each()) is not None]


def note_overload(original: Original, dispatcher: Any, result: Any) -> None:
    original(dispatcher, result)
    _note_results([result])


def _note_results(results: Iterable[Any]) -> None:
    global _may_have_generators
    returned = (each.signature.return_type for each in results)
    _may_have_generators |= any(isinstance(each, types.Generator) for each in returned)


def has_generators() -> bool:
    """No hook sees one being made, so a program that can make them pays for a search each time."""
    _add_earlier()
    return _may_have_generators and any(type(each) is _Generator for each in gc.get_objects())


def get_engine() -> Any:
    # Asking for the context would create it, which takes time and fixes its configuration.
    context = vars(cpu_target).get("_toplevel_target_context")
    return context and context.codegen()._engine


@functools.cache
def _add_earlier() -> None:
    global _may_have_generators
    if get_engine() is None:
        return
    objects = gc.get_objects()
    # By the id of the type, as isinstance trips over dead proxies, and a class may not be hashable.
    kinds = dict(zip(map(id, map(type, objects)), map(type, objects), strict=True))
    wanted = {address for address, kind in kinds.items() if _is_owner(kind)}
    for owner in compress(objects, map(wanted.__contains__, map(id, map(type, objects)))):
        add(owner)
    # The collector does not list what gc.freeze() has frozen, but every dispatcher has a type.
    for reference in list(_typecache):
        if isinstance(numba_type := reference(), types.Dispatcher):
            with suppress(ReferenceError):
                if _is_owner(type(dispatcher := numba_type.dispatcher)):
                    add(dispatcher)
    # A generator may outlive its function.
    _may_have_generators |= id(_Generator) in kinds
    for reference in list(_by_address.values()):
        _note_results(list(getattr(reference(), "overloads", {}).values()))


def _is_owner(kind: type) -> bool:
    """By name, as Numba imports some of these classes only when it needs them."""
    bases = (base for base in kind.__mro__ if base.__name__.endswith(("Dispatcher", "CFunc")))
    return any((base.__module__, base.__name__) in _KINDS for base in bases)
