"""Tells Linux's perf of each function, with names for the wrappers, which have no lines."""

from jitscope._ffi import runtime
from jitscope._ffi.bridge import Section
from jitscope._ffi.function import Extent
from jitscope._ffi.messages import message
from jitscope._run import active

#: What Numba puts before a function's symbol, in place of "_ZN", to name its wrappers.
_WRAPPERS = {b"_ZN7cpython": b" [boxing]", b"cfunc._ZN": b" [cfunc]"}


def add_functions(section: Section, address: int) -> None:
    names = {
        prefix + each.symbol.removeprefix(b"_ZN"): each.name + note
        for each in section.functions
        for prefix, note in _WRAPPERS.items()
    }
    try:
        for each in section.functions:
            named = Extent(each.symbol, names.get(each.symbol, each.name), each.offset, each.size)
            runtime.add_to_perf(section.code, address, named)
    except OSError as error:
        active.warn(message("no_perf_files", error.strerror))
