"""Lets the runtime watch Python's raw allocator, from which Numba takes its memory."""

from ctypes import PYFUNCTYPE, c_int, c_void_p, pythonapi

from jitscope._ffi.declarations import find

_PYMEM_DOMAIN_RAW = 0
_get_allocator = PYFUNCTYPE(None, c_int, c_void_p)(("PyMem_GetAllocator", pythonapi))
_set_allocator = PYFUNCTYPE(None, c_int, c_void_p)(("PyMem_SetAllocator", pythonapi))
_free = PYFUNCTYPE(None, c_void_p)(("PyMem_RawFree", pythonapi))

_is_watching = False


def watch() -> None:
    """It is for good: another tool may since have wrapped our wrapper in its own."""
    global _is_watching
    if not _is_watching:
        allocator = (c_void_p * 5)()
        _get_allocator(_PYMEM_DOMAIN_RAW, allocator)
        if not find("__jitscope_wrap_allocator")(allocator):
            _set_allocator(_PYMEM_DOMAIN_RAW, allocator)
            _is_watching = True


def forget() -> None:
    if _is_watching:
        find("__jitscope_forget_live_memory")()


def tally() -> bool:
    """Return whether the figures are right. tracemalloc.stop() can remove our wrapper."""
    if not _is_watching:
        return False
    has_seen_free = find("__jitscope_has_seen_free")
    has_seen_free()
    _free(None)
    return bool(has_seen_free()) and not find("__jitscope_tally_live_memory")()
