"""Finds what the program asked for, where JAX compiles a wrapper of its own instead.

Every pmap is compiled as a jit of a function called _fun. A shard_map outside jit compiles each of
its operations as a function that has no name at all.
"""

import inspect
import itertools
import re
import weakref
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from jitscope._hosts.jax.frames import find_nearest

_PMAP_WRAPPER = re.compile(r"_fun at .*/jax/_src/pmap\.py:\d+")


class Origin(NamedTuple):
    name: str
    file: str
    line: int
    #: One for each array, or none if JAX's own names are to be kept.
    array_names: tuple[str, ...] = ()
    statics: tuple[tuple[str, object], ...] = ()
    #: Of the function object, if that says anything.
    identity: int | None = None


#: By address: the number of each function that is alive.
_numbers: dict[int, tuple[int, object]] = {}
_counter = itertools.count()
_MOST_LAYERS = 6


def identify(function: object) -> int:
    """A new lambda often gets the address of the one before it, so id() cannot tell them apart."""
    address = id(function)
    if address not in _numbers:
        try:
            watcher = weakref.ref(function, lambda _: _numbers.pop(address, None))
        except TypeError:
            return -address
        _numbers[address] = next(_counter), watcher
    return _numbers[address][0]


def find_innermost(function: object) -> CodeType | None:
    """Return the code inside any partials, jits and other wrappers."""
    code = None
    for _ in range(_MOST_LAYERS):
        if isinstance(function, FunctionType):
            code = function.__code__
        if (function := _unwrap(function)) is None:
            break
    return code


def _unwrap(function: object) -> object:
    if isinstance(function, partial):
        return function.func
    is_function = isinstance(function, FunctionType) or type(function).__name__ == "PjitFunction"
    return getattr(function, "__wrapped__", None) if is_function else None


def find_recipe(function: object, depth: int = _MOST_LAYERS) -> tuple[object, ...]:
    """Return what copies of a function share, and f and grad(f) do not, though they have one name.

    That is its code and that of the functions it captures, with the options of JAX's own.
    """
    if not isinstance(function, FunctionType):
        inner = _unwrap(function)
        return find_recipe(inner, depth - 1) if inner is not None and depth else ()
    recipe: list[object] = [function.__code__]
    is_jaxs = function.__globals__.get("__name__", "").startswith("jax.")
    for cell in function.__closure__ or () if depth else ():
        with suppress(ValueError):
            value = cell.cell_contents
            parts = value if type(value) is tuple else (value,)
            is_option = is_jaxs and all(type(part) in (int, bool, str) for part in parts)
            recipe.append(value if is_option else find_recipe(value, depth - 1))
    return tuple(recipe)


def is_pmap(source: str) -> bool:
    """Say whether JAX's description of a function is that of its wrapper for pmaps."""
    return bool(_PMAP_WRAPPER.fullmatch(source))


def find(source: str, jitted: Any) -> Origin | None:
    """Return what stands behind the function that is being called, if it is one of the wrappers."""
    if is_pmap(source):
        call = find_nearest("wrapped", "lower", module="jax._src.pmap")
        return _read_pmap(call, jitted) if call else None
    if type(jitted).__name__ == "HashablePartial" and jitted.f.__module__ == "jax._src.shard_map":
        return _read_shard_map_step(jitted)
    return None


def _locate(function: Any) -> Origin:
    while isinstance(function, partial):
        function = function.func
    name = getattr(function, "__name__", type(function).__name__)
    function = inspect.unwrap(function)
    code = getattr(function, "__code__", None) or getattr(type(function).__call__, "__code__", None)
    return Origin(name, code.co_filename, code.co_firstlineno) if code else Origin(name, "", 0)


def _read_shard_map_step(step: Any) -> Origin:
    origin = _locate(step.f)
    if origin.name != "_prim_applier":
        return origin
    operation, _, parameters, *_ = step.args
    # Most functions of jax.numpy are jitted themselves.
    if operation.name == "jit":
        return origin._replace(name=dict(parameters)["name"])
    given = tuple((name, value) for name, value in parameters if value is not None)
    return origin._replace(name=operation.name, statics=given)


def _read_pmap(call: Mapping[str, Any], wrapper: Any) -> Origin:
    settings = inspect.getclosurevars(call["infer_params"]).nonlocals
    # JAX 0.10 keeps the function inside another object.
    function = settings["fun"] if "fun" in settings else settings["wrapped_fun"].f
    args, static = call["args"], settings["static_broadcasted_tuple"]
    names = _name_arguments(function, len(args))
    structure = inspect.getclosurevars(inspect.unwrap(wrapper)).nonlocals["in_tree"]
    positional, by_keyword = structure.children()
    dynamic = [name for i, name in enumerate(names) if i not in static] + by_keyword.node_data()[1]
    trees = positional.children() + by_keyword.children()
    return _locate(function)._replace(
        array_names=tuple(_name_leaves(dynamic, trees)),
        statics=tuple((names[i], args[i]) for i in static),
        identity=identify(function),
    )


def _name_arguments(function: Any, count: int) -> list[str]:
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:
        parameters = []
    names = [each.name for each in parameters if each.kind < each.VAR_POSITIONAL]
    return names[:count] + [f"argument {i + 1}" for i in range(len(names), count)]


def _name_leaves(names: list[str], trees: list[Any]) -> Iterator[str]:
    """Leaves are numbered, as finding their paths would run the program's own flattening again."""
    for name, tree in zip(names, trees, strict=True):
        for i in range(tree.num_leaves):
            yield name if tree.num_leaves == 1 else f"{name} (leaf {i + 1})"
