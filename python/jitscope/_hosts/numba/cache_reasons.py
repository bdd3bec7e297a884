"""Why Numba's cache did not have a function, and whether it ever could."""

import glob
import inspect
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from types import FunctionType
from typing import Any

from numba.core import types
from numba.core.dispatcher import Dispatcher

from jitscope._ffi.messages import message
from jitscope._hosts.numba import naming


def find_lasting(source: FunctionType, arguments: Sequence[Any]) -> str:
    """The cache's key holds the identity of a jitted function or class, which no later run has."""
    names = inspect.signature(source, follow_wrapped=False).parameters
    for name, argument in zip(names, arguments, strict=False):
        for part in _with_parts(argument):
            if isinstance(part, types.Dispatcher):
                return message("argument_not_cacheable", name, "function")
            if isinstance(part, types.ClassInstanceType):
                return message("argument_not_cacheable", name, "jitclass")
    for name, cell in zip(source.__code__.co_freevars, source.__closure__ or (), strict=True):
        # A recursive function's own cell is still empty while its signatures are compiled.
        with suppress(ValueError):
            for kind in _list_kinds(cell.cell_contents):
                if issubclass(kind, Dispatcher):
                    return message("capture_not_cacheable", name, "jitted function")
                # By name, as Numba imports that class only when it is needed.
                if kind.__name__ == "JitClassType":
                    return message("capture_not_cacheable", name, "jitclass")
    return ""


def _list_kinds(value: Any) -> Iterator[type]:
    yield type(value)
    for part in value if issubclass(type(value), tuple) else ():
        yield from _list_kinds(part)


def _with_parts(numba_type: Any) -> Iterator[Any]:
    yield numba_type
    if isinstance(numba_type, types.BaseTuple):
        for part in numba_type:
            yield from _with_parts(part)
    elif isinstance(numba_type, types.Container):
        yield from _with_parts(numba_type.dtype)


def forecast(source: FunctionType, arguments: Sequence[Any], result: Any) -> str:
    """For a function without cache=True. What follows that phrase would keep it from working."""
    path = naming.describe(source).file
    if lasting := find_lasting(source, arguments):
        obstacle = lasting
    elif result and result.library.has_dynamic_globals:
        obstacle = message("uses_dynamic_globals")
    elif result and any(lifted and not lifted.can_cache for lifted in result.lifted):
        obstacle = message("uses_lifted_code")
    elif path.startswith("<") and not path.startswith("<ipython-"):
        obstacle = message("no_source_file")
    else:
        obstacle = ""
    return message("cache_is_off") + obstacle


def explain_miss(cache: Any, profiled: Any, key: Any) -> str:
    """Take a function's cache, and the file of it that was searched for the key in vain."""
    signature = key[0]
    index = profiled._load_index()
    if any(other[:2] == key[:2] for other in index):
        is_closure = cache._py_func.__closure__
        return message("captures_other_values") if is_closure else message("not_cached_yet")
    if any(other[0] == signature for other in cache._cache_file._load_index()):
        return message("cached_only_plain")
    if index:
        return message("not_cached_yet")
    # A file's name has the function's line, which an edit above it changes.
    name, _, rest = profiled._index_name.partition("-")
    pattern = f"{glob.escape(name)}-*.{glob.escape(rest.partition('.')[2])}"
    earlier = glob.glob(os.path.join(glob.escape(cache._cache_path), pattern))
    path = cache._py_func.__code__.co_filename
    if (
        earlier
        and os.path.exists(path)
        and os.path.getmtime(path) > max(map(os.path.getmtime, earlier))
    ):
        return message("source_changed")
    is_stale = os.path.exists(profiled._index_path)
    return message("cached_by_other_version") if is_stale else message("not_cached_yet")
