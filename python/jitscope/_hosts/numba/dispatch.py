"""Times type dispatch, which happens in C before any jitted code runs.

Python has no event for calls of these objects, so their type's call slot is wrapped.
"""

import ctypes
from collections.abc import Iterator

from numba.core.dispatcher import Dispatcher
from numba.core.registry import CPUDispatcher, CPUTarget

from jitscope._ffi import runtime
from jitscope._ffi.function import DISPATCH, Function
from jitscope._run import active

_PY_TP_CALL = 50
_Word = ctypes.c_void_p

_get_slot = ctypes.PYFUNCTYPE(_Word, ctypes.py_object, ctypes.c_int)(
    ("PyType_GetSlot", ctypes.pythonapi)
)
_plain = _get_slot(CPUDispatcher, _PY_TP_CALL)


def update() -> None:
    """Wrap the slot or restore it, as the options now say."""
    if not active.times_dispatch and _get_slot(CPUDispatcher, _PY_TP_CALL) == _plain:
        return
    timed = runtime.wrap(Function("dispatch", role=DISPATCH), _plain, "ptr(ptr, ptr, ptr)")
    old, new = (_plain, timed) if active.times_dispatch else (timed, _plain)
    for kind in _with_subclasses(Dispatcher):
        # Other targets are left alone.
        if not isinstance(getattr(kind, "targetdescr", None), CPUTarget):
            continue
        # The slot's place in a type object differs between builds of Python.
        words = (_Word * 32).from_address(id(kind))
        if _get_slot(kind, _PY_TP_CALL) == old:
            words[list(words).index(old)] = new


def _with_subclasses(kind: type) -> Iterator[type]:
    yield kind
    subclasses: list[type] = kind.__subclasses__()
    for subclass in subclasses:
        yield from _with_subclasses(subclass)
