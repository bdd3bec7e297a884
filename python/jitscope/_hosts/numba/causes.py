"""What asked for a compilation: a call, a declared signature, or a new definition."""

import os
import sys
from collections.abc import Iterator, Sized
from types import FrameType
from typing import Any

from jitscope._ffi import runtime
from jitscope._ffi.function import INTERNAL, Function
from jitscope._ffi.messages import message
from jitscope._hosts.numba import naming, owners
from jitscope._hosts.numba.original import Original
from jitscope._run import active

#: Numba compiles for a call from Python only inside these.
_CALLS = {"_compile_for_args", "__call__"}

#: By function, signature and options: the number of the definition that compiled it last.
_compiled: dict[tuple[Function, str], int] = {}
_definitions = 0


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


def note_callee(dispatcher: Any) -> None:
    """A caller needs its callees compiled, even those that it never gets to call."""
    if active.options is not None and dispatcher.overloads:
        callee = naming.describe(dispatcher.py_func, next(iter(dispatcher.overloads)))
        if callee.role != INTERNAL:
            runtime.note_callee(callee)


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
    key = function, repr(sorted(dispatcher.targetoptions.items()))
    before, _compiled[key] = _compiled.get(key, number), number
    return where if before != number else ""
