"""Lowers the marks of events.py to the probes that count blocks."""

import hashlib
from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.core.codegen import JITCodeLibrary

from jitscope._ffi.function import Source, encode
from jitscope._hosts.numba import contents
from jitscope._hosts.numba.lines.events import START, LineEvent
from jitscope._hosts.numba.original import Original
from jitscope._run import active, settings

_INT32, _INT64, _POINTER = cgutils.int32_t, ir.IntType(64), cgutils.voidptr_t
_NULL = _POINTER(None)
# Those that the passes give a probe, so that the code around it is optimised as it would have been.
_ATTRIBUTES = (
    *("nounwind", "willreturn", "nomerge", "memory(inaccessiblemem: readwrite)"),
    '"call-inline-cost"="0"',
)


def lower_statement(original: Original, lowering: Any, statement: Any) -> Any:
    if not isinstance(statement, LineEvent):
        return original(lowering, statement)
    # Numba keeps some IR, and may lower it after the profile has ended.
    if settings.has(active.options, "coverage") and isinstance(lowering.library, JITCodeLibrary):
        lines = (START, *statement.source.lines)
        counters = _get_counters(lowering, statement.source, lines)
        index = _INT64(lines.index(statement.line))
        _call(lowering.builder, ir.VoidType(), "__jitscope_count", counters, index)
    return None


def _get_counters(lowering: Any, source: Source, lines: tuple[int, ...]) -> Any:
    """They are the calling thread's own, so each call of the function asks for them."""
    builder = lowering.builder
    known = vars(builder.function).setdefault("_jitscope_counters", {})
    if source not in known:
        library = contents.edit(lowering.library)
        library.has_probes = True
        library.sources.add(source)
        with builder.goto_entry_block():
            table = _describe(builder.module, source, lines)
            known[source] = _call(builder, _POINTER, "__jitscope_counters", table)
    return known[source]


def _call(builder: Any, result_type: Any, name: str, *arguments: Any) -> Any:
    function_type = ir.FunctionType(result_type, [argument.type for argument in arguments])
    probe = cgutils.get_or_insert_function(builder.module, function_type, name)
    # llvmlite's own add() knows only a few of LLVM's attributes.
    set.update(probe.attributes, _ATTRIBUTES)
    return builder.call(probe, arguments)


def _describe(module: Any, source: Source, lines: tuple[int, ...]) -> Any:
    """Return a jitscope_blocks, as probes.h lays it out."""

    def constant(value: Any) -> Any:
        variable = cgutils.global_constant(module, "__jitscope_lines", value, linkage="private")
        variable.align = 8
        return variable.bitcast(_POINTER)

    def text(value: str) -> Any:
        return constant(cgutils.make_bytearray(encode(value) + b"\0"))

    struct, described = ir.Constant.literal_struct, source.function
    strings = text(described.name), _NULL, _NULL, text(described.file), _NULL
    function = struct([_INT64(0), *strings, _INT32(described.line), _INT32(described.role)])
    blocks = ir.Constant.literal_array([struct([_NULL, _NULL, _INT64(line)]) for line in lines])
    digest = hashlib.sha256(ascii((described, lines)).encode()).digest()
    identity = _INT64(int.from_bytes(digest[:8], "little", signed=True) | 1)
    return constant(struct([identity, constant(function), constant(blocks), _INT64(len(lines))]))
