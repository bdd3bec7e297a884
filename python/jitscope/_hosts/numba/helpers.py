"""Sizes up short helpers from Numba's typed IR.

To LLVM, drawing a random number or indexing a typed container is a loop or an unknown call, so
a helper that does either looks big. Here it is one operation, whose time is short on average.
"""

import random
from typing import Any

import numpy
from numba.core import ir, types
from numba.core.analysis import compute_cfg_from_blocks

from jitscope._hosts.numba import contents

# Roughly, in the instructions that --min-size counts.
_ARITHMETIC, _INDEXING, _LIBRARY_CALL = 1, 5, 50
_UNBOUNDED = 1 << 30

_SCALARS = (types.Number, types.Boolean, types.NoneType, types.Omitted)
_CONTAINERS = (types.DictType, types.ListType)
_MATH_MODULES = ("builtins", "cmath", "math")
# Other distributions may loop for as long as their arguments say.
_DRAWS = {
    *("random", "rand", "random_sample", "uniform", "randint", "randrange", "integers"),
    *("normal", "randn", "standard_normal", "gauss"),
    *("exponential", "standard_exponential", "expovariate"),
}


def estimate_size(function_ir: Any, typemap: Any, calltypes: Any) -> int | None:
    """Return None unless the function's time is bounded."""
    size = 0
    for block in function_ir.blocks.values():
        for statement in block.body:
            size += _size_statement(statement, typemap, calltypes)
            if size >= _UNBOUNDED:
                return None
    return None if compute_cfg_from_blocks(function_ir.blocks).loops() else size


def _is_scalar(numba_type: Any) -> bool:
    if isinstance(numba_type, types.BaseTuple):
        return all(map(_is_scalar, numba_type))
    if isinstance(numba_type, types.Optional):
        return _is_scalar(numba_type.type)
    return isinstance(numba_type, _SCALARS)


def _size_statement(statement: Any, typemap: Any, calltypes: Any) -> int:
    if isinstance(statement, (ir.SetItem, ir.StaticSetItem)):
        return _size_indexing(*calltypes[statement].args[:2])
    if isinstance(statement, (ir.Del, ir.Jump, ir.Branch, ir.Return, ir.StaticRaise)):
        return 0
    if not isinstance(statement, ir.Assign):
        return _UNBOUNDED
    value = statement.value
    if isinstance(value, (ir.Arg, ir.Const, ir.FreeVar, ir.Global, ir.Var)):
        return 0
    if not isinstance(value, ir.Expr):
        return _UNBOUNDED

    operands = [typemap[variable.name] for variable in value.list_vars()]
    if value.op == "call":
        return _size_call(typemap[value.func.name], calltypes[value])
    if value.op in ("getitem", "static_getitem") and calltypes.get(value):
        return _size_indexing(*calltypes[value].args)
    if value.op == "getattr":
        # Other attributes may be properties, and run anything.
        owners = (types.Module, types.Array, types.NumPyRandomGeneratorType, *_CONTAINERS)
        result = typemap[statement.target.name]
        if isinstance(operands[0], owners) and not isinstance(result, types.Array):
            return 0
    if value.op == "binop" and value.fn.__name__ == "contains":
        container, item = calltypes[value].args
        if isinstance(container, types.DictType):
            return _size_indexing(container, item)
    is_arithmetic = all(map(_is_scalar, (*operands, typemap[statement.target.name])))
    return _ARITHMETIC if is_arithmetic else _UNBOUNDED


def _size_indexing(indexed: Any, index: Any) -> int:
    if not _is_scalar(index):
        return _UNBOUNDED
    if isinstance(indexed, _CONTAINERS):
        return _LIBRARY_CALL
    # With fewer indices, an assignment fills a whole row.
    indices = len(index) if isinstance(index, types.BaseTuple) else 1
    is_element = (
        isinstance(indexed, types.Array) and indices == indexed.ndim and _is_scalar(indexed.dtype)
    )
    return _INDEXING if is_element or isinstance(indexed, types.BaseTuple) else _UNBOUNDED


def _size_call(callee: Any, signature: Any) -> int:
    if isinstance(callee, types.Dispatcher):
        compiled = getattr(callee.dispatcher, "overloads", {}).get(signature.args)
        known = contents.get(compiled.library) if compiled else contents.Contents()
        return known.size if known.is_small() and known.size is not None else _UNBOUNDED

    key = getattr(callee, "typing_key", None)
    if key is len and isinstance(signature.args[0], (types.Array, *_CONTAINERS)):
        return _ARITHMETIC
    if not all(map(_is_scalar, (*signature.args, signature.return_type))):
        return _UNBOUNDED
    if isinstance(callee, types.BoundFunction):
        return _LIBRARY_CALL if _is_quick_method(callee.this, key) else _UNBOUNDED
    is_math = isinstance(key, numpy.ufunc) or getattr(key, "__module__", "") in _MATH_MODULES
    if is_math or isinstance(callee, types.NumberClass):
        return _ARITHMETIC
    name = getattr(key, "__name__", "")
    is_draw = name in _DRAWS and key in (vars(numpy.random).get(name), vars(random).get(name))
    return _LIBRARY_CALL if is_draw else _UNBOUNDED


def _is_quick_method(owner: Any, key: Any) -> bool:
    name = key[-1] if isinstance(key, tuple) else ""
    if isinstance(owner, types.NumPyRandomGeneratorType):
        return name in _DRAWS
    return isinstance(owner, _CONTAINERS) and name in ("get", "append")
