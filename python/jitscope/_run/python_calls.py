"""Puts the Python functions that the user's code calls on the timeline, to name what fills gaps."""

import os
import sys
import sysconfig
import threading
from collections.abc import Callable
from time import monotonic_ns
from types import CodeType, FrameType
from typing import Any

from jitscope._ffi import runtime
from jitscope._ffi.function import PYTHON, Descriptor, Function
from jitscope._ffi.messages import message
from jitscope._run import active

# Shorter calls would fill the buffer, and most of their time would be ours.
_SHORTEST_NS = 2000
_OWN_FOLDER = os.path.dirname(os.path.dirname(__file__)) + os.sep
_LIBRARIES = (sysconfig.get_path("stdlib") + os.sep, "<frozen", _OWN_FOLDER)

_Hook = Callable[[FrameType, str, Any], None]
_descriptors: dict[Function, Descriptor] = {}
_is_on = False


def switch(on: bool) -> None:
    """Cover this thread, and those that start later."""
    global _is_on
    if on == _is_on:
        return
    if on and (sys.getprofile() or threading.getprofile()):
        active.warn(message("another_profiler"))
        return
    _is_on = on
    threading.setprofile(_start_in_thread if on else None)
    if on:
        active.warn(message("python_timed"))
        sys.setprofile(_make_hook())
    elif getattr(sys.getprofile(), "__module__", "") == __name__:
        sys.setprofile(None)


def _start_in_thread(frame: FrameType, event: str, argument: Any) -> None:
    hook = _make_hook()
    sys.setprofile(hook)
    hook(frame, event, argument)


def _make_hook() -> _Hook:
    starts: list[int] = []

    def hook(frame: FrameType, event: str, argument: Any) -> None:
        if event == "call" or event == "c_call":
            starts.append(monotonic_ns())
        elif starts:
            start, end = starts.pop(), monotonic_ns()
            if end - start >= _SHORTEST_NS:
                _note(frame, None if event == "return" else argument, start, end)

    return hook


def _is_users(code: CodeType) -> bool:
    file = code.co_filename
    return not (file.startswith(_LIBRARIES) or "-packages" + os.sep in file)


def _note(frame: FrameType, builtin: Any, start: int, end: int) -> None:
    if not _is_on:
        sys.setprofile(None)
        return
    code = frame.f_code
    # A call of a built-in function has no frame of its own.
    caller = frame if builtin else frame.f_back
    if not (_is_users(code) or (caller and _is_users(caller.f_code))):
        return
    if builtin:
        module = getattr(builtin, "__module__", None) or "builtins"
        function = Function(f"{module}.{builtin.__qualname__}".removeprefix("builtins."))
    elif code.co_filename.startswith(_OWN_FOLDER):
        return
    else:
        name = getattr(code, "co_qualname", code.co_name)
        function = Function(name, file=code.co_filename, line=code.co_firstlineno)
    if function not in _descriptors:
        descriptor = Descriptor(function._replace(role=PYTHON))
        descriptor.id = id(descriptor)
        _descriptors.setdefault(function, descriptor)
    runtime.add_activity(_descriptors[function], start, end)
