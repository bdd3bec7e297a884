"""bridge.h, for Python."""

import ctypes
import itertools
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from ctypes import POINTER, byref, c_char_p, c_size_t, c_void_p
from functools import cache
from typing import Any, NamedTuple

from jitscope._ffi.declarations import find
from jitscope._ffi.errors import Error
from jitscope._ffi.function import Descriptor, Extent, Function, encode
from jitscope._ffi.paths import find_native

#: The pass's code for a function that is too small to be worth a probe.
SMALL = "small"

_llvm_major = 22


def use_llvm(major: int) -> None:
    """Choose the bridge. Each has its own private LLVM, so several can be loaded."""
    global _llvm_major
    _llvm_major = major


def has_llvm(major: int) -> bool:
    try:
        return bool(_path(major))
    except Error:
        return False


def _path(major: int) -> str:
    return find_native(f"lib/libjitscope_bridge_llvm{major}.so")


def _library() -> ctypes.CDLL:
    return _load(_llvm_major)


@cache
def _load(major: int) -> ctypes.CDLL:
    library = ctypes.CDLL(_path(major))
    library.jitscope_bridge_create.restype = c_void_p
    library.jitscope_bridge_dispose.argtypes = [c_void_p]
    library.jitscope_bridge_error.argtypes = [c_void_p]
    library.jitscope_bridge_error.restype = c_char_p
    library.jitscope_bridge_set_options.argtypes = [c_void_p, c_char_p]
    library.jitscope_bridge_read.argtypes = [c_void_p, c_char_p, c_size_t]
    library.jitscope_bridge_describe.argtypes = [c_void_p, POINTER(Descriptor)]
    library.jitscope_bridge_set_attribute.argtypes = [c_void_p, c_char_p, c_char_p, c_char_p]
    library.jitscope_bridge_instrument.argtypes = [c_void_p]
    library.jitscope_bridge_skip_reason.argtypes = [c_void_p, c_char_p]
    library.jitscope_bridge_skip_reason.restype = c_char_p
    library.jitscope_bridge_lower.argtypes = [c_void_p]
    library.jitscope_bridge_strip.argtypes = [c_void_p]
    library.jitscope_bridge_write.argtypes = [c_void_p, POINTER(c_void_p), POINTER(c_size_t)]
    library.jitscope_bridge_read_lines.argtypes = [c_char_p, c_size_t]
    library.jitscope_bridge_read_lines.restype = c_void_p
    library.jitscope_bridge_lines_error.argtypes = [c_void_p]
    library.jitscope_bridge_lines_error.restype = c_char_p
    library.jitscope_bridge_get_code.argtypes = [c_void_p, c_size_t]
    library.jitscope_bridge_get_code.restype = c_void_p
    library.jitscope_bridge_get_extent.argtypes = [c_void_p, c_size_t, c_size_t]
    library.jitscope_bridge_get_extent.restype = POINTER(Extent)
    library.jitscope_bridge_dispose_lines.argtypes = [c_void_p]
    return library


@cache
def _load_explainer(major: int) -> Any:
    """It keeps the GIL, since it may be called while the program is ending abruptly."""
    buffer = (c_char_p, c_size_t)
    prototype = ctypes.PYFUNCTYPE(c_char_p, c_void_p, *buffer, *buffer, c_char_p)
    return prototype(("__jitscope_bridge_explain", _load(major)))


@cache
def _load_private(major: int, name: str, result: Any, *parameters: Any) -> Any:
    return ctypes.CFUNCTYPE(result, *parameters)((f"__jitscope_bridge_{name}", _load(major)))


def probe_abi_version() -> int:
    return int(_library().jitscope_bridge_probe_abi_version())


@cache
def build_stamp() -> tuple[int, int]:
    """Return something that changes whenever the passes may have."""
    status = os.stat(_path(_llvm_major))
    return status.st_size, status.st_mtime_ns


class Module:
    def __init__(self, handle: int) -> None:
        self._handle = handle

    def _check(self, status: int) -> None:
        if status:
            raise Error(_library().jitscope_bridge_error(self._handle).decode(errors="replace"))

    def set_options(self, options: str) -> None:
        self._check(_library().jitscope_bridge_set_options(self._handle, encode(options)))

    def read(self, bitcode: bytes) -> None:
        self._check(_library().jitscope_bridge_read(self._handle, bitcode, len(bitcode)))

    def describe(self, function: Function) -> None:
        self._check(_library().jitscope_bridge_describe(self._handle, Descriptor(function)))

    def set_attribute(self, symbol: str, key: str, value: str = "") -> None:
        _library().jitscope_bridge_set_attribute(self._handle, *map(encode, (symbol, key, value)))

    def instrument(self) -> None:
        _library().jitscope_bridge_instrument(self._handle)

    def probe_all(self, name: str) -> str:
        """Probe and lower it. Return its name with the suffix that keeps caches apart."""
        probe = _load_private(_llvm_major, "probe_all", c_char_p, c_void_p, c_char_p, c_void_p)
        declare = ctypes.cast(find("jitscope_declare"), c_void_p)
        return str(probe(self._handle, encode(name), declare).decode())

    def add_sums(self, symbols: Iterable[str]) -> set[str]:
        """Count the calls of these small functions, and return those whose calls all are."""
        add = _load_private(_llvm_major, "add_sums", c_char_p, c_void_p, c_char_p)
        return set(add(self._handle, encode(" ".join(symbols))).decode().split())

    def settle_sums(self) -> tuple[set[str], set[str]]:
        """Return the functions whose counts were lost, and those that may have done harm."""
        settle = _load_private(_llvm_major, "settle_sums", c_char_p, c_void_p)
        lost, doubtful = settle(self._handle).decode().split("\n")
        return set(lost.split()), set(doubtful.split())

    def hash_arithmetic(self) -> int:
        digest = _load_private(_llvm_major, "hash_arithmetic", ctypes.c_uint64, c_void_p)
        return int(digest(self._handle))

    def skip_reason(self, symbol: str) -> str:
        reason: bytes | None = _library().jitscope_bridge_skip_reason(self._handle, encode(symbol))
        return reason.decode() if reason else ""

    def lower(self) -> bool:
        return bool(_library().jitscope_bridge_lower(self._handle))

    def strip(self) -> None:
        _library().jitscope_bridge_strip(self._handle)

    def write(self) -> bytes:
        bitcode, size = c_void_p(), c_size_t()
        self._check(_library().jitscope_bridge_write(self._handle, byref(bitcode), byref(size)))
        return ctypes.string_at(bitcode, size.value)


@contextmanager
def open_module() -> Iterator[Module]:
    handle = _library().jitscope_bridge_create()
    try:
        yield Module(handle)
    finally:
        _library().jitscope_bridge_dispose(handle)


def check_options(options: str) -> None:
    if options:
        with open_module() as module:
            module.set_options(options)


class _CodeHeader(ctypes.Structure):
    """The start of jitscope_code in lines.h."""

    _fields_ = (("symbol", c_char_p), ("symbol_offset", ctypes.c_uint64))


class Section(NamedTuple):
    #: The address of its jitscope_code.
    code: int
    #: A function in it, by which its address can be found.
    symbol: str
    symbol_offset: int
    functions: list[Extent]


def _check_lines(lines: int) -> None:
    if error := _library().jitscope_bridge_lines_error(lines):
        raise Error(error.decode(errors="replace"))


@contextmanager
def _open_lines(machine_code: bytes) -> Iterator[int]:
    lines = _library().jitscope_bridge_read_lines(machine_code, len(machine_code))
    try:
        _check_lines(lines)
        yield lines
    finally:
        _library().jitscope_bridge_dispose_lines(lines)


def read_lines(machine_code: bytes) -> Iterator[Section]:
    """Yield each section of code. It lasts until the next."""
    with _open_lines(machine_code) as lines:
        for index in itertools.count():
            if not (code := _library().jitscope_bridge_get_code(lines, index)):
                return
            header = _CodeHeader.from_address(code)
            functions = list(_list_extents(lines, index))
            yield Section(code, header.symbol.decode(), header.symbol_offset, functions)


def _list_extents(lines: int, section: int) -> Iterator[Extent]:
    for index in itertools.count():
        if not (extent := _library().jitscope_bridge_get_extent(lines, section, index)):
            return
        yield extent.contents


def explain(bitcode: bytes, machine_code: bytes, symbols: Iterable[bytes]) -> Iterator[bytes]:
    """Yield each function's records for the profile."""
    with _open_lines(machine_code) as lines:
        for symbol in symbols:
            records = _load_explainer(_llvm_major)(
                lines, bitcode, len(bitcode), machine_code, len(machine_code), symbol
            )
            _check_lines(lines)
            yield records
