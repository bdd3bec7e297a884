"""What asked for a compilation: a call, a declared signature, or a new definition."""

import itertools
import os
import sys
from collections.abc import Iterator, Sized
from contextlib import suppress
from types import FrameType, FunctionType
from typing import Any

import numpy
from numba.core import types
from numba.core.dispatcher import Dispatcher

from jitscope._ffi import runtime
from jitscope._ffi.function import INTERNAL, Function
from jitscope._ffi.messages import message
from jitscope._hosts.numba import naming, owners
from jitscope._hosts.numba.original import Original
from jitscope._run import active

#: Numba compiles for a call from Python only inside these.
_CALLS = {"_compile_for_args", "__call__"}

#: By function, signature, code and options: the number of the definition that compiled it last.
_compiled: dict[tuple[object, ...], int] = {}
_definitions = 0
_helper_numbers = itertools.count(1)


def _walk_stack() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe(1)
    while frame:
        yield frame
        frame = frame.f_back


def _is_the_programs(frame: FrameType) -> bool:
    module = frame.f_globals.get("__name__") or ""
    return module != "contextlib" and not naming.is_hidden_module(module)


def note_definition(original: Original, dispatcher: Any, *args: Any, **kwargs: Any) -> None:
    """Each use of a decorator makes a new dispatcher, which knows nothing of the earlier ones."""
    global _definitions
    original(dispatcher, *args, **kwargs)
    owners.add(dispatcher)
    frames = filter(_is_the_programs, _walk_stack())
    if active.options is None or not (definer := next(frames, None)):
        return
    name = definer.f_code.co_name
    where = message("defined_at", name, _get_file_name(definer), definer.f_lineno)
    if name != "<module>" and (caller := next(frames, None)):
        where += message("definer_called_at", _get_file_name(caller), caller.f_lineno)
    _definitions += 1
    dispatcher._jitscope_definition = _definitions, where


def _get_file_name(frame: FrameType) -> str:
    return os.path.basename(frame.f_code.co_filename)


def note_helper(dispatcher: Any, owner: Function, ns: int) -> None:
    """A function of Numba's own, such as np.sort, has been compiled for one of the user's."""
    vars(dispatcher).setdefault("_jitscope_helper", (owner, next(_helper_numbers), ns))


def note_use(dispatcher: Any) -> None:
    """What a caller finds compiled, it would otherwise have to compile itself."""
    if active.options is None or not dispatcher.overloads:
        return
    if helper := vars(dispatcher).get("_jitscope_helper"):
        runtime.note_use(*helper)
    elif naming.describe(dispatcher.py_func).role != INTERNAL:
        runtime.note_use(naming.describe(dispatcher.py_func, next(iter(dispatcher.overloads))))


def explain(function: Function, dispatcher: Any, earlier: Sized, is_nested: bool) -> str:
    if function.role == INTERNAL:
        return ""
    if again := _find_new_definition(function, dispatcher):
        return again
    if is_nested:
        return message("for_caller")
    for frame in _walk_stack():
        if _is_the_programs(frame):
            break
        if frame.f_code.co_name in _CALLS:
            return message("new_signature") if len(earlier) else message("first_call")
    return message("declared")


def _find_new_definition(function: Function, dispatcher: Any) -> str:
    number, where = getattr(dispatcher, "_jitscope_definition", (0, ""))
    if not number or not naming.is_as_written(dispatcher.py_func):
        return ""
    # One function under two sets of options, such as serial and parallel, is meant.
    options = repr(sorted(dispatcher.targetoptions.items()))
    key = function, dispatcher.py_func.__code__, options, *_list_captured_types(dispatcher.py_func)
    before, _compiled[key] = _compiled.get(key, number), number
    return where if before != number else ""


def _list_captured_types(source: FunctionType) -> Iterator[object]:
    """As arguments, different functions or types would each need a compilation too."""
    for cell in source.__closure__ or ():
        with suppress(ValueError):
            kind = type(value := cell.cell_contents)
            if issubclass(kind, Dispatcher):
                yield value.py_func.__code__
            elif issubclass(kind, type | types.Type | numpy.dtype):
                yield repr(value)
