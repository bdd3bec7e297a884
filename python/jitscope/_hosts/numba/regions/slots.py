"""Keeps each open region's token on the stack, so that an exception or a yield can close it."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils

from jitscope._hosts.numba.original import Original

_TOKEN = ir.IntType(64)
_TEXT = ir.IntType(8).as_pointer()


def _find_slot(builder: Any, number: int) -> Any:
    slots = vars(builder.function).setdefault("_jitscope_regions", {})
    if number not in slots:
        # It starts as 0, which no token is.
        slots[number] = cgutils.alloca_once(builder, _TOKEN)
    return slots[number]


def open(builder: Any, number: int, texts: list[Any]) -> None:
    begin = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(_TOKEN, [_TEXT, _TEXT]), "jitscope_region_begin"
    )
    token = builder.call(begin, [builder.bitcast(text, _TEXT) for text in texts])
    builder.store(token, _find_slot(builder, number))


def close(builder: Any, number: int) -> None:
    builder.call(_get_closer(builder.module), [_find_slot(builder, number)])


def _get_closer(module: Any) -> Any:
    name = "__jitscope_close_if_open"
    if name in module.globals:
        return module.globals[name]
    closer = ir.Function(module, ir.FunctionType(ir.VoidType(), [_TOKEN.as_pointer()]), name)
    closer.linkage = "internal"
    closer.attributes.add("alwaysinline")
    builder = ir.IRBuilder(closer.append_basic_block())
    token = builder.load(closer.args[0])
    with builder.if_then(builder.icmp_unsigned("!=", token, _TOKEN(0))):
        end = ir.Function(module, ir.FunctionType(ir.VoidType(), [_TOKEN]), "jitscope_region_end")
        builder.call(end, [token])
        builder.store(_TOKEN(0), closer.args[0])
    builder.ret_void()
    return closer


def close_on_return(original: Original, lowering: Any) -> Any:
    """Numba raises an exception by returning."""
    result = original(lowering)
    builder = lowering.builder
    # An inner region has the higher number.
    numbers = sorted(vars(builder.function).get("_jitscope_regions", ()), reverse=True)
    for block in builder.function.blocks if numbers else ():
        if isinstance(block.terminator, ir.Ret):
            with builder.goto_block(block):
                for number in numbers:
                    close(builder, number)
    return result
