"""The runtime's C functions, for Python."""

import ctypes
import itertools
import os
from collections.abc import Callable
from ctypes import POINTER, c_char_p, c_int, c_uint32, c_uint64, c_void_p, c_wchar_p, py_object
from functools import cache
from typing import Any, NamedTuple

from jitscope._ffi.errors import Error
from jitscope._ffi.function import Descriptor, Function, Source, encode
from jitscope._ffi.paths import find_command, find_native

# jitscope_cache in recorder.h.
CACHE_OFF, CACHE_HIT, CACHE_MISS, CACHE_UNCACHEABLE = range(4)
CACHE_NAMES = ("off", "hit", "miss", "uncacheable")


class Outputs(NamedTuple):
    """As in runtime/recording/ProgramRun.h."""

    path: str
    shown_path: str
    page: str = ""
    quiet: bool = True
    is_child: bool = False


class _Symbol(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("address", c_void_p))


@cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(find_native("lib/libjitscope_rt.so"))
    library.jitscope_get_symbols.restype = POINTER(_Symbol)
    library.jitscope_start.restype = c_void_p
    library.jitscope_stop.argtypes = [c_void_p]
    library.jitscope_set_property.argtypes = [c_void_p, c_char_p, c_char_p]
    library.jitscope_warn.argtypes = [c_void_p, c_char_p]
    library.jitscope_free.argtypes = [c_void_p]
    library.jitscope_write.argtypes = [c_char_p, c_char_p]
    library.jitscope_declare.argtypes = [POINTER(Descriptor), c_int]
    library.jitscope_compile_begin.argtypes = [POINTER(Descriptor), c_char_p, c_char_p]
    library.jitscope_compile_phase.argtypes = [c_char_p]
    library.jitscope_compile_end.argtypes = [c_int, c_char_p, c_char_p]
    library.jitscope_wrap.argtypes = [POINTER(Descriptor), c_void_p, c_char_p, POINTER(c_void_p)]
    library.jitscope_add_code.argtypes = [c_void_p, c_uint64]
    library.jitscope_add_source.argtypes = [POINTER(Descriptor), c_char_p, c_void_p, c_uint64]
    library.jitscope_keep_timeline.argtypes = [c_void_p, c_uint64]
    return library


@cache
def _find(name: str, result: Any, *parameters: Any) -> Any:
    """For those that are quick, or private. They keep the GIL, so no other thread cuts in."""
    return ctypes.PYFUNCTYPE(result, *parameters)((name, _library()))


def probe_symbols() -> dict[str, int]:
    symbols = itertools.takewhile(lambda symbol: symbol.name, _library().jitscope_get_symbols())
    return {symbol.name.decode(): symbol.address for symbol in symbols}


class Recording:
    """Any thread may use it at any time. Once it has stopped, its methods do nothing."""

    def __init__(self) -> None:
        self._handle: int = _library().jitscope_start()
        if not self._handle:
            raise MemoryError("no memory to start a recording")
        self._has_stopped = False

    def set_property(self, key: str, value: str) -> None:
        _library().jitscope_set_property(self._handle, encode(key), encode(value))

    def warn(self, text: str) -> None:
        _library().jitscope_warn(self._handle, encode(text))

    def keep_timeline(self, size: int) -> None:
        if _library().jitscope_keep_timeline(self._handle, size):
            raise MemoryError("no memory for a timeline of that size")

    def lose_xla_calls(self, reason: str) -> None:
        _find("__jitscope_lose_xla_calls", c_int, c_void_p, c_char_p)(self._handle, encode(reason))

    def begin_run(self, outputs: Outputs) -> None:
        texts = (outputs.path, outputs.shown_path, outputs.page, find_command())
        begin = _find("__jitscope_begin_run", c_int, c_void_p, *[c_char_p] * 4, c_int, c_int)
        _check(begin(self._handle, *map(os.fsencode, texts), outputs.quiet, outputs.is_child))

    def add_children(self, folder: str) -> None:
        _find("__jitscope_add_children", c_int, c_void_p, c_char_p)(
            self._handle, os.fsencode(folder)
        )

    def expect_child(self, path: str) -> None:
        _find("__jitscope_expect_child", c_int, c_void_p, c_char_p)(self._handle, os.fsencode(path))

    def expect_imports(self) -> None:
        _find("__jitscope_expect_imports", c_int, c_void_p)(self._handle)

    def snapshot(self, cause: str = "") -> bytes:
        """The cause is what has cut the run short, if anything. Return nothing after stop()."""
        take = _find("__jitscope_snapshot_incomplete", c_void_p, c_void_p, c_char_p)
        contents = take(self._handle, encode(cause))
        if not contents and self._has_stopped:
            return b""
        if not contents:
            raise MemoryError("no memory for a snapshot of the profile")
        try:
            return ctypes.string_at(contents)
        finally:
            _library().jitscope_free(contents)

    def stop(self) -> None:
        self._has_stopped = True
        _library().jitscope_stop(self._handle)


def snapshot_nothing(with_timeline: bool) -> bytes:
    recording = Recording()
    try:
        if with_timeline:
            recording.keep_timeline(0)
        return recording.snapshot()
    finally:
        recording.stop()


def write(snapshot: bytes, path: str | os.PathLike[str]) -> None:
    if error := _library().jitscope_write(snapshot, os.fsencode(path)):
        raise OSError(error, os.strerror(error), os.fspath(path))


def resolve_output(pattern: str) -> str:
    failed = c_int()
    resolve = _find("__jitscope_resolve_output", c_void_p, c_char_p, POINTER(c_int))
    result = resolve(os.fsencode(pattern), failed)
    text = os.fsdecode(ctypes.string_at(result))
    _library().jitscope_free(result)
    if failed:
        raise Error(text)
    return text


def catch_signals(also_handled_crashes: bool) -> None:
    _find("__jitscope_catch_signals", c_int, c_int)(also_handled_crashes)


def save_now(cause: bytes) -> None:
    """The runtime keeps the pointer, so pass a constant."""
    _find("__jitscope_save_now", c_int, c_char_p)(cause)


def end_run(cause: str) -> None:
    _find("__jitscope_end_run", None, c_char_p)(encode(cause))


def exit_now(status: int, cause: str) -> None:
    _find("__jitscope_exit_now", None, c_int, c_char_p)(status, encode(cause))


def say(text: str) -> None:
    """Past Python's buffer, where a failed write would stay, and change the exit status."""
    _find("__jitscope_say", None, c_char_p)(encode(text))


def before_fork() -> None:
    _find("__jitscope_before_fork", None)()


def after_fork() -> None:
    _find("__jitscope_after_fork", None)()


def leave_all_calls() -> None:
    _find("__jitscope_exit_all", None)()


def declare(function: Function, called_directly: bool) -> None:
    _library().jitscope_declare(Descriptor(function), called_directly)


def forget_skips() -> None:
    _library().jitscope_forget_skips()


def wrap(function: Function, address: int, c_type: str) -> int | None:
    wrapper = c_void_p()
    _check(_library().jitscope_wrap(Descriptor(function), address, encode(c_type), wrapper))
    return wrapper.value


def begin_compilation(function: Function, part: str, phase: str) -> bool:
    """Return whether end_compilation must follow."""
    return not _library().jitscope_compile_begin(Descriptor(function), encode(part), encode(phase))


def resume_compilation(function: Function, part: str, phase: str) -> bool:
    resume = _find("__jitscope_compile_resume", c_int, POINTER(Descriptor), c_char_p, c_char_p)
    return not resume(Descriptor(function), encode(part), encode(phase))


def set_phase(phase: str) -> None:
    _library().jitscope_compile_phase(encode(phase))


def end_compilation(cache: int, reason: str, error: str) -> None:
    _library().jitscope_compile_end(cache, encode(reason), encode(error))


def set_line_modes(sample: bool, count: bool) -> None:
    _library().jitscope_set_line_modes(sample | count << 1)


def add_code(code: int, symbol_address: int) -> None:
    _check(_library().jitscope_add_code(code, symbol_address))


def add_source(source: Source) -> None:
    lines = (c_uint32 * len(source.lines))(*source.lines)
    _library().jitscope_add_source(
        Descriptor(source.function), encode(source.text), lines, len(lines)
    )


def begin_region(name: str, label: str) -> int:
    begin = _find("jitscope_region_begin", c_uint64, c_char_p, c_char_p)
    token: int = begin(encode(name), encode(label))
    return token


def end_region(token: int) -> None:
    _find("jitscope_region_end", None, c_uint64)(token)


def enter_task(task: int) -> None:
    _find("__jitscope_enter_task", c_int, c_uint64)(task)


def leave_task(has_open_regions: bool) -> None:
    _find("__jitscope_leave_task", c_int, c_int)(has_open_regions)


def add_activity(function: Descriptor, start_ns: int, end_ns: int) -> None:
    add = _find("__jitscope_add_activity", c_int, POINTER(Descriptor), c_uint64, c_uint64)
    add(function, start_ns, end_ns)


def get_gc_callback() -> Callable[..., None]:
    callback: Callable[..., None] = _find("__jitscope_collecting", None, c_wchar_p, py_object)
    return callback


def locate() -> list[int]:
    """Return the runtime's numbers for this thread, its current node and its open compilation."""
    where = (c_uint64 * 3)()
    _find("__jitscope_locate", c_int, c_void_p)(where)
    return list(where)


def read_program_id(module: bytes) -> int:
    program: int = _find("__jitscope_read_program_id", c_uint64, c_char_p, c_uint64)(
        module, len(module)
    )
    return program


def import_xla(recordings: list[Recording], trace: bytes) -> list[int]:
    """Return the numbers of events, calls and kernels in it."""
    handles = (c_void_p * len(recordings))(*(recording._handle for recording in recordings))
    found = (c_uint64 * 3)()
    read = _find("__jitscope_import_xla", c_int, c_void_p, c_uint64, c_char_p, c_uint64, c_void_p)
    _check(read(handles, len(handles), trace, len(trace), found))
    return list(found)


def _check(error: int) -> None:
    if error:
        raise OSError(error, os.strerror(error))
