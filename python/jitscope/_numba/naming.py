"""Functions and types, as a Numba user writes them."""

import re
from collections.abc import Iterable
from types import FunctionType
from typing import Any

from numba.core import types

from jitscope._function import BODY, INTERNAL, Function

# These differ from run to run, and would make cached code a stranger to fresh code.
_ADDRESS = re.compile(r" at 0x[0-9a-f]+|#[0-9a-f]{6,}")


def describe(function: FunctionType, argument_types: Iterable[Any] | None = None) -> Function:
    signature = "" if argument_types is None else f"({_format_all(argument_types)})"
    code = function.__code__
    if _is_internal(function):
        module = function.__module__ or "numba"
        return Function(f"{module}.{function.__qualname__}", signature, role=INTERNAL)
    return Function(function.__qualname__, signature, code.co_filename, code.co_firstlineno, BODY)


def _is_internal(function: FunctionType) -> bool:
    if function.__module__:
        return function.__module__.partition(".")[0] == "numba"
    # Numba generates a jitclass's constructor, accessors and method stubs from text.
    code = function.__code__
    return any(name.startswith("__numba_") for name in (*code.co_varnames, *code.co_names))


def _format_all(numba_types: Iterable[Any]) -> str:
    return ", ".join(map(_format, numba_types))


def _format(numba_type: Any) -> str:
    if type(numba_type) is types.Array:
        return _format_array(numba_type)
    if isinstance(numba_type, types.BaseNamedTuple):
        return f"{numba_type.instance_class.__name__}({_format_all(numba_type)})"
    if isinstance(numba_type, types.UniTuple):
        return f"UniTuple({_format(numba_type.dtype)}, {numba_type.count})"
    if isinstance(numba_type, types.BaseAnonymousTuple):
        return f"Tuple(({_format_all(numba_type)}{',' if len(numba_type) == 1 else ''}))"
    if isinstance(numba_type, types.ListType):
        return f"ListType({_format(numba_type.item_type)})"
    if isinstance(numba_type, types.DictType):
        return f"DictType({_format_all([numba_type.key_type, numba_type.value_type])})"
    if type(numba_type) is types.List:
        return f"{'reflected ' if numba_type.reflected else ''}List({_format(numba_type.dtype)})"
    if isinstance(numba_type, types.Optional):
        return f"optional({_format(numba_type.type)})"
    if isinstance(numba_type, types.ClassInstanceType):
        return str(numba_type.classname)
    if type(numba_type) is types.Dispatcher:
        return f"Dispatcher({numba_type.dispatcher.py_func.__qualname__})"
    if numba_type == types.boolean:
        return "boolean"
    return _ADDRESS.sub("", str(numba_type))


def _format_array(array: Any) -> str:
    axes = [":"] * array.ndim
    if axes and array.layout in ("C", "F"):
        axes[-1 if array.layout == "C" else 0] = "::1"
    prefix = ("" if array.mutable else "readonly ") + ("" if array.aligned else "unaligned ")
    return f"{prefix}{_format(array.dtype)}[{', '.join(axes) or '()'}]"
