"""Gives the user's names to the Python that Numba runs on the way into some jitted calls.

It takes microseconds a call, and the sampler would show it only as Numba's. So it runs inside one
more frame, whose code object has the name and the position of the user's function.
"""

import functools
import sys
from types import FunctionType
from typing import Any

from jitscope._ffi.function import INTERNAL
from jitscope._hosts.numba import naming
from jitscope._hosts.numba.original import Original
from jitscope._run import active
from jitscope._run.tracebacks import drop_frames

JITCLASSES = "numba.experimental.jitclass.base"
_FRAME = "_jitscope_frame"


def find_type(original: Original, dispatcher: Any, value: Any) -> Any:
    """The dispatcher's C code knows only some types, and asks Python for the others each time."""
    if active.options is None:
        return original(dispatcher, value)
    if _FRAME not in vars(dispatcher):
        setattr(dispatcher, _FRAME, _make_frame(dispatcher.py_func, "slow dispatch"))
    return vars(dispatcher)[_FRAME](original, (dispatcher, value), {})


def name_constructors() -> None:
    metaclass = sys.modules[JITCLASSES].JitClassType
    original = metaclass.__call__

    @functools.wraps(original)
    def construct(jitclass: Any, /, *args: Any, **kwargs: Any) -> Any:
        if _FRAME not in vars(jitclass):
            initialiser = jitclass.class_type.methods["__init__"]
            setattr(jitclass, _FRAME, _make_frame(initialiser, "from Python"))
        try:
            return vars(jitclass)[_FRAME](original, (jitclass, *args), kwargs)
        except BaseException as error:
            drop_frames(error, 2)
            raise

    metaclass.__call__ = construct


def _make_frame(source: FunctionType, note: str) -> Original:
    # A lambda has only one line, which then is that of the user's function.
    call: Original = lambda original, args, kwargs: original(*args, **kwargs)  # noqa: E731
    function = naming.describe(source)
    if function.role == INTERNAL:
        return call
    name = f"{function.name} ({note})"
    changes: dict[str, Any] = {"co_filename": function.file, "co_firstlineno": function.line or 1}
    # Python 3.10 has no qualified names.
    changes |= dict.fromkeys({"co_name", "co_qualname"} & set(dir(call.__code__)), name)
    return FunctionType(call.__code__.replace(**changes), globals())
