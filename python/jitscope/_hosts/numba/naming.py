"""Functions and types, as a Numba user writes them."""

import functools
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from types import FunctionType
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

import numpy
from numba.core import types
from numba.core.typing.templates import _OverloadFunctionTemplate

from jitscope._ffi.function import INTERNAL, Function
from jitscope._run import active, settings

# These differ from run to run, and would make cached code a stranger to fresh code.
_ADDRESS = re.compile(r" at 0x[0-9a-f]+|#[0-9a-f]{6,}")


_renamed: WeakKeyDictionary[FunctionType, Function] = WeakKeyDictionary()
#: What each @overload's implementation stands for.
_overloaded: WeakKeyDictionary[FunctionType, object] = WeakKeyDictionary()
_hidden: WeakSet[FunctionType] = WeakSet()
_hidden_packages = {"jitscope", "numba"}


def rename(function: Any, described: Function) -> None:
    if isinstance(function, FunctionType):
        _renamed[function] = described


def hide(function: FunctionType) -> None:
    _hidden.add(function)


def hide_package(name: str) -> None:
    _hidden_packages.add(name)


def note_overload(original: Callable[..., Any], template: Any) -> Callable[..., Any]:
    """Return the template's jit decorator, which now also says what it is decorating for."""
    make_decorator = original(template)

    def decorate(options: dict[str, Any], implementation: FunctionType) -> Any:
        _overloaded[implementation] = template.key
        return make_decorator(**options)(implementation)

    return lambda **options: functools.partial(decorate, options)


@functools.cache
def note_earlier_overloads() -> None:
    """Once is enough, as the hook above sees the later ones."""
    for template in _OverloadFunctionTemplate.__subclasses__():
        for dispatcher, _ in list(getattr(template, "_impl_cache", {}).values()):
            if implementation := getattr(dispatcher, "py_func", None):
                _overloaded[implementation] = template.key


def list_overloaded_names() -> set[str]:
    """Return the user's functions that have an @overload, or that @register_jitable has marked."""
    keys = [getattr(each, "key", None) for each in _OverloadFunctionTemplate.__subclasses__()]
    return {
        key.__qualname__
        for key in keys
        if isinstance(key, FunctionType)
        and not _is_internal(key)
        and not (key.__module__ or "").startswith("numpy")
    }


def describe(function: FunctionType, argument_types: Iterable[Any] | None = None) -> Function:
    signature = "" if argument_types is None else f"({_format_all(argument_types)})"
    if function in _renamed:
        return _renamed[function]._replace(signature=signature)
    code = function.__code__
    target = _overloaded.get(function)
    if _is_internal(function):
        if name := settings.has(active.options, "internals") and _name_library_function(target):
            return Function(name, signature, "<numba>")
        module = function.__module__ or "numba"
        return Function(f"{module}.{function.__qualname__}", signature, role=INTERNAL)
    name = getattr(target, "__qualname__", function.__qualname__)
    return Function(name, signature, code.co_filename, code.co_firstlineno)


def is_as_written(function: FunctionType) -> bool:
    """False for what Numba or PyTensor makes afresh for each use, as they have to."""
    return function not in _renamed and function not in _overloaded


def _name_library_function(target: object) -> str:
    """Return the name that a user would know it by, or nothing."""
    name = getattr(target, "__name__", "_")
    if name.startswith("_"):
        return ""
    if vars(numpy).get(name) is target:
        return f"np.{name}"
    module = getattr(target, "__module__", None) or "numba"
    if module.startswith("numba"):
        # Methods are overloads of their own helper functions: array_sum is ndarray.sum.
        return name.replace("array_", "ndarray.", 1) if name.startswith("array_") else ""
    return f"{module.replace('numpy', 'np')}.{name}" if module.startswith("numpy") else ""


def _is_internal(function: FunctionType) -> bool:
    module = function.__module__ or ""
    return is_hidden_module(module) or function in _hidden or is_class_stub(function)


def is_hidden_module(name: str) -> bool:
    """Numba's own tests use it as any program does, so their functions count as the user's."""
    package, *inner = name.split(".")
    return package in _hidden_packages and [package, *inner[:1]] != ["numba", "tests"]


def is_class_stub(function: FunctionType) -> bool:
    """Numba generates a jitclass's constructor, accessors and method stubs from text."""
    names = (*function.__code__.co_varnames, *function.__code__.co_names)
    return not function.__module__ and ("__numba_self_" in names or "__numba_cls_" in names)


def describe_attribute(stub: FunctionType, argument_types: Sequence[Any]) -> Function | None:
    """Return None for the stub of a constructor or a method."""
    if stub.__name__ not in ("accessor", "mutator"):
        return None
    name = f"{argument_types[0].classname}.{stub.__code__.co_names[0]}"
    return Function(name, f"({_format_all(argument_types)})")


def _format_all(numba_types: Iterable[Any]) -> str:
    return ", ".join(map(format_type, numba_types))


def format_type(numba_type: Any) -> str:
    if type(numba_type) is types.Array:
        return _format_array(numba_type)
    if isinstance(numba_type, types.BaseNamedTuple):
        return f"{numba_type.instance_class.__name__}({_format_all(numba_type)})"
    if isinstance(numba_type, types.UniTuple):
        return f"UniTuple({format_type(numba_type.dtype)}, {numba_type.count})"
    if isinstance(numba_type, types.BaseAnonymousTuple):
        return f"Tuple(({_format_all(numba_type)}{',' if len(numba_type) == 1 else ''}))"
    if isinstance(numba_type, types.ListType):
        return f"ListType({format_type(numba_type.item_type)})"
    if isinstance(numba_type, types.DictType):
        return f"DictType({_format_all([numba_type.key_type, numba_type.value_type])})"
    if type(numba_type) is types.List:
        return (
            f"{'reflected ' if numba_type.reflected else ''}List({format_type(numba_type.dtype)})"
        )
    if isinstance(numba_type, types.Optional):
        return f"optional({format_type(numba_type.type)})"
    if isinstance(numba_type, types.ClassInstanceType):
        return str(numba_type.classname)
    if type(numba_type) is types.Dispatcher:
        # The type outlives its function.
        with suppress(ReferenceError):
            return f"Dispatcher({numba_type.dispatcher.py_func.__qualname__})"
    if numba_type == types.boolean:
        return "boolean"
    return _ADDRESS.sub("", str(numba_type))


def _format_array(array: Any) -> str:
    axes = [":"] * array.ndim
    if axes and array.layout in ("C", "F"):
        axes[-1 if array.layout == "C" else 0] = "::1"
    prefix = ("" if array.mutable else "readonly ") + ("" if array.aligned else "unaligned ")
    return f"{prefix}{format_type(array.dtype)}[{', '.join(axes) or '()'}]"
