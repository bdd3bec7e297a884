"""Tells Linux's perf of each function, with names for the wrappers, which have no lines."""

from typing import Any

from jitscope._ffi import runtime
from jitscope._ffi.bridge import Section
from jitscope._ffi.function import Extent, encode
from jitscope._ffi.messages import message
from jitscope._hosts.numba import contents
from jitscope._run import active

#: What Numba puts before a function's symbol, in place of "_ZN", to name its wrappers.
_WRAPPERS = {b"_ZN7cpython": b" [boxing]", b"cfunc._ZN": b" [cfunc]"}


def add_functions(library: Any, section: Section, address: int) -> None:
    names = {each.symbol: each.name for each in section.functions}
    # Generated code, such as PyTensor's, may have a name and no lines.
    if body := contents.get(library).body:
        names[encode(body.symbol)] = encode(body.name + body.signature)
    names |= {
        prefix + symbol.removeprefix(b"_ZN"): name + note
        for symbol, name in names.items()
        for prefix, note in _WRAPPERS.items()
    }
    try:
        for each in section.functions:
            named = Extent(each.symbol, names[each.symbol], each.offset, each.size)
            runtime.add_to_perf(section.code, address, named)
    except OSError as error:
        active.warn(message("no_perf_files", error.strerror))
