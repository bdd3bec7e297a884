"""Lets Numba compile "with jitscope.region(...)", whether or not anything is being profiled.

This runs in every program that imports both jitscope and Numba, which through our plugin includes
every run of pytest. The version of Numba has not been checked then. So until a function is found
to hold a region, nothing here may fail on a Numba whose internals differ.
"""

import functools
import sys
from types import FunctionType
from typing import Any

from jitscope._hosts.numba.regions.opcodes import WITH_OPS
from jitscope._run.clock import now


def install() -> None:
    # Numba asks an object that it does not know for this attribute.
    type(now)._numba_type_ = property(_find_clock_type)  # type: ignore[attr-defined]
    interpreter: Any = getattr(sys.modules.get("numba.core.interpreter"), "Interpreter", None)
    original = getattr(interpreter, "interpret", None)
    if original is None:
        return

    @functools.wraps(original)
    def interpret(self: Any, *args: Any, **kwargs: Any) -> Any:
        loads = _find_regions(args[0]) if len(args) == 1 and not kwargs else {}
        if not loads:
            return original(self, *args, **kwargs)
        from jitscope._hosts.numba.regions import rewrite

        return rewrite.interpret(original, self, args[0], loads)

    interpreter.interpret = interpret


def _find_clock_type(_clock: object) -> object:
    from jitscope._hosts.numba.regions.clock import TYPE

    return TYPE


def _find_regions(bytecode: Any) -> dict[int, int]:
    # Numba has imported this by now.
    from opcode import opname

    function = getattr(getattr(bytecode, "func_id", None), "func", None)
    if not isinstance(function, FunctionType):
        return {}
    # Each instruction is an operation's byte and an argument's. Most functions have no with block,
    # and are spared the imports below.
    if not any(opname[operation] in WITH_OPS for operation in function.__code__.co_code[::2]):
        return {}
    from jitscope._hosts.numba.regions.find import find_regions

    return find_regions(function)
