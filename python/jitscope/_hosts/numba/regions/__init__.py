"""Lets Numba compile "with jitscope.region(...)", whether or not anything is being profiled.

This runs in every program that imports both jitscope and Numba, which through our plugin includes
every run of pytest. The version of Numba has not been checked then. So until a function is found
to hold a region, nothing here may fail on a Numba whose internals differ.
"""

import functools
import sys
from types import FunctionType
from typing import Any

#: What starts a with block, in Python 3.10, up to 3.13, and since.
WITH_OPS = ("SETUP_WITH", "BEFORE_WITH", "LOAD_SPECIAL")


def install() -> None:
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
