"""Switches the sampling of Python's stacks on and off. runtime/python does the work."""

import atexit
import os
import sys
from collections.abc import Callable
from typing import TypeVar

from jitscope._ffi import runtime
from jitscope._ffi.messages import message
from jitscope._run import active

_Result = TypeVar("_Result")
_is_exiting = False


def switch(on: bool) -> None:
    if not on or _is_exiting:
        runtime.stop_sampling_python()
        return
    standard_library = os.path.dirname(os.__file__) + os.sep
    commands = os.path.join(sys.prefix, "bin", "")
    if not runtime.sample_python(_find_own_folder(), standard_library, commands):
        active.warn(message("stacks_unreadable", sys.version.split()[0]))


def count_as_import(name: str, action: Callable[[], object]) -> None:
    """Run the action. The sampler knows this function, and shows it as an import of that name."""
    action()


def count_as_own(action: Callable[[], _Result]) -> _Result:
    """The same, for work that would otherwise pass for that of the program's line."""
    return action()


def _find_own_folder() -> str:
    """As code objects have it, which is what the sampler sees."""
    return os.path.dirname(os.path.dirname(switch.__code__.co_filename)) + os.sep


@atexit.register
def _stop_for_good() -> None:
    """Python is about to free the stacks of daemon threads, which may still call jitted code."""
    global _is_exiting
    _is_exiting = True
    runtime.stop_sampling_python()
