"""Why a function had to be compiled again."""

import inspect
from collections.abc import Iterable, Sequence
from types import FunctionType
from typing import Any

from numba.core import types

from jitscope._ffi.messages import message
from jitscope._hosts.numba.naming import format_type

_LAYOUTS = {"C": "C-contiguous", "F": "Fortran-contiguous", "A": "strided"}


def explain(source: FunctionType, new: Sequence[Any], earlier: Iterable[Sequence[Any]]) -> str:
    """Say how the argument types differ from the nearest earlier ones."""
    # Signatures are in the order of the parameters, with *args as one.
    names = list(inspect.signature(source, follow_wrapped=False).parameters)
    differences = [
        [
            change
            for name, before, after in zip(names, old, new, strict=True)
            for change in _compare(name, before, after)
        ]
        for old in earlier
        if len(old) == len(new) == len(names)
    ]
    differences.sort(key=len)
    return "".join(differences[0]) if differences else ""


def _compare(name: str, old: Any, new: Any) -> list[str]:
    if old == new:
        return []
    changes = []
    if isinstance(old, types.Array) and isinstance(new, types.Array):
        before, after = _describe_array(old), _describe_array(new)
        changes = [
            message("aspect_changed", name, aspect, before[aspect], after[aspect])
            for aspect in before
            if before[aspect] != after[aspect]
        ]
    if changes:
        return changes
    if format_type(old) == format_type(new):
        return [message("another_type", name, format_type(new))]
    return [message("type_changed", name, format_type(old), format_type(new))]


def _describe_array(array: Any) -> dict[str, str]:
    return {
        "dtype": format_type(array.dtype),
        "dimensions": str(array.ndim),
        "layout": _LAYOUTS.get(array.layout, array.layout),
        "access": "writable" if array.mutable else "read-only",
        "alignment": "aligned" if array.aligned else "unaligned",
    }
