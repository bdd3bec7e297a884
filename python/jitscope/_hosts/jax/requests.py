"""What JAX is compiling.

A phase comes with only a name. The rest is read from the frames that began it, so a JAX that has
changed costs only the signature.
"""

import hashlib
import inspect
import re
from typing import Any, NamedTuple

from jitscope._ffi.function import PROGRAM, Function, encode
from jitscope._ffi.messages import message
from jitscope._hosts.jax import origins
from jitscope._hosts.jax.frames import find_nearest
from jitscope._run import active

_SOURCE = re.compile(r" at (.*):(\d+)$")
_ADDRESS = re.compile(r" at 0x[0-9a-f]+")
# A model may have hundreds of arrays.
_SHOWN = 12
_REMEMBERED_PMAPS = 1024


class Argument(NamedTuple):
    name: str
    text: str
    #: By what a reason would call them, as in {"shape": "(8, 64)"}.
    aspects: dict[str, str]
    #: For a static argument that is a function: its number, and its name, file and line.
    function: tuple[int, tuple[str, str, int]] | None = None


class Request(NamedTuple):
    name: str
    file: str = ""
    line: int = 0
    arrays: tuple[Argument, ...] = ()
    #: None if they could not be seen.
    statics: tuple[Argument, ...] | None = None
    #: Of the function object, if that could be seen.
    identity: int | None = None
    #: Equal for copies of one function, and not for f and grad(f), which have one name.
    recipe: tuple[object, ...] = ()
    #: Which function it is could not be seen, so it cannot be compared with its namesakes.
    is_anonymous: bool = False
    #: For a loop or a condition outside jit: the name, file and line of the function that it runs.
    body: tuple[str, str, int] | None = None

    def describe(self) -> Function:
        texts = [argument.text for argument in self.arrays]
        if len(texts) > _SHOWN:
            digest = hashlib.sha256(encode(repr(texts))).hexdigest()[:6]
            texts[_SHOWN:] = [f"and {len(texts) - _SHOWN} more #{digest}"]
        texts += [f"{argument.name}={argument.text}" for argument in self.statics or ()]
        return Function(self.name, f"({', '.join(texts)})", self.file, self.line, PROGRAM)

    def following(self, earlier: "Request") -> "Request":
        """Ahead of time, only tracing sees the static arguments."""
        same = self._replace(statics=earlier.statics, identity=earlier.identity)
        return same if self.statics is None and same.describe() == earlier.describe() else self


class _Original(NamedTuple):
    """An origin, without the static values themselves, which must not be kept alive."""

    request: Request
    array_names: tuple[str, ...]


#: A pmap may be compiled after its call has returned: ahead of time, or for a gradient. All that
#: is then left of it is JAX's description of the wrapper. That text is the same for every pmap,
#: but each has its own copy, so this goes by the copy's id, and holds the copy to reserve the id.
_pmaps: dict[int, tuple[str, _Original]] = {}


def find(phase: str, name: str) -> Request:
    try:
        return _read_frames(phase, name)
    except (AttributeError, KeyError, TypeError, ValueError):
        active.warn(message("jax_hides_signatures"))
        return Request(name, is_anonymous=True)


def is_ahead_of_time() -> bool:
    """Say whether no call is waiting for what is being compiled."""
    return not find_nearest("_pjit_call_impl_python")


def find_executable() -> Any:
    """Return what the last phase has made."""
    return find_nearest("_cached_compilation").get("xla_executable")


def _read_frames(phase: str, name: str) -> Request:
    if phase == "trace":
        known = find_nearest("_trace_for_jit")
        debug, avals, shardings = known["dbg"], known["avals"], []
    else:
        known = find_nearest("lower_sharding_computation", "from_hlo")
        debug, avals = known["all_args_info"].debug_info, known["all_args_info"].in_avals
        shardings = known["in_shardings"]
    source = debug.func_src_info or ""
    call = find_nearest("_trace_for_jit", "cache_miss")
    settings = call.get("ji") or call.get("jit_info")

    names = list(debug.arg_names or ())
    is_called = settings is not None and settings.fun_sourceinfo is source
    original = _find_original(source, call["fun"] if is_called else None)
    if original and len(original.array_names) == len(names):
        names = list(original.array_names)
    # Constants that JAX has hoisted come first.
    names = [""] * (len(avals) - len(names)) + names
    if len(shardings) != len(avals):
        shardings = [None] * len(avals)
    arrays = tuple(map(_describe_array, range(len(avals)), names, avals, shardings))
    if original:
        return original.request._replace(arrays=arrays)

    request = Request(name, arrays=arrays, is_anonymous=origins.is_pmap(source))
    if position := _SOURCE.search(source):
        request = request._replace(file=position[1], line=int(position[2]))

    # Outside jit, JAX makes a function for each operation and each set of its parameters.
    operation = find_nearest("apply_primitive")
    if operation and operation["prim"].name == name:
        given = {key: value for key, value in operation["params"].items() if value is not None}
        statics = tuple(map(_describe_static, given, given.values()))
        return request._replace(statics=statics, body=_find_body(given))

    if settings is None or settings.fun_sourceinfo != source:
        return request
    return request._replace(
        statics=_describe_statics(settings, call),
        identity=origins.identify(call["fun"]),
        recipe=origins.find_recipe(call["fun"]),
    )


def _find_body(parameters: dict[str, Any]) -> tuple[str, str, int] | None:
    branches = parameters.get("branches") or [None]
    traced = parameters.get("body_jaxpr") or parameters.get("jaxpr") or branches[0]
    debug = getattr(getattr(traced, "jaxpr", traced), "debug_info", None)
    source = getattr(debug, "func_src_info", None) or ""
    position = _SOURCE.search(source)
    return (source[: position.start()], position[1], int(position[2])) if position else None


def _find_original(source: str, called: Any) -> _Original | None:
    """Look behind a wrapper of JAX's. It is given as `called` if its call is still open."""
    origin = None if called is None else origins.find(source, called)
    if origin is None:
        return _pmaps.get(id(source), (source, None))[1]
    statics = tuple(_describe_static(name, value) for name, value in origin.statics)
    request = Request(origin.name, origin.file, origin.line, (), statics, origin.identity)
    original = _Original(request, origin.array_names)
    if origins.is_pmap(source):
        _pmaps[id(source)] = source, original
        for oldest in list(_pmaps)[:-_REMEMBERED_PMAPS]:
            _pmaps.pop(oldest, None)
    return original


def _describe_array(index: int, name: str, aval: Any, sharding: Any) -> Argument:
    if not hasattr(aval, "dtype"):
        return Argument(name or f"argument {index + 1}", str(aval), {"type": str(aval)})
    is_weak = getattr(aval, "weak_type", False)
    aspects = {
        "shape": str(tuple(aval.shape)),
        "dtype": f"{'weak ' if is_weak else ''}{aval.dtype}",
        "sharding": "none"
        if type(sharding).__name__ in ("NoneType", "UnspecifiedValue")
        else str(getattr(sharding, "spec", sharding)),
    }
    text = f"{aspects['dtype']}[{','.join(map(str, aval.shape))}]"
    return Argument(name or f"argument {index + 1}", text, aspects)


def _describe_statics(settings: Any, call: Any) -> tuple[Argument, ...]:
    args, kwargs = call["args"], call["kwargs"]
    signature: inspect.Signature | None = settings.fun_signature
    names = list(signature.parameters) if signature else []
    values = {
        names[i] if 0 <= i < len(names) else f"argument {i + 1}": args[i]
        for i in settings.static_argnums
        if -len(args) <= i < len(args)
    }
    values |= {name: kwargs[name] for name in settings.static_argnames if name in kwargs}
    return tuple(_describe_static(name, value) for name, value in values.items())


def _describe_static(name: str, value: object) -> Argument:
    try:
        text = _ADDRESS.sub("", repr(value))
    except Exception:
        text = type(value).__name__
    if len(text) > 40:
        text = f"{text[:30]}... #{hashlib.sha256(encode(text)).hexdigest()[:6]}"
    function = None
    if code := origins.find_innermost(value):
        function = origins.identify(value), (code.co_name, code.co_filename, code.co_firstlineno)
    return Argument(name, text, {"static value": text}, function)
