"""Names what PyTensor's Numba back end generates after its graphs and Ops.

To Numba, every graph is numba_funcified_fgraph, and every Op is a cache wrapper around some
implementation. The wrapper gets the Op's name, and all else of PyTensor's is hidden.
"""

import functools
import hashlib
import sys
import threading
from collections import Counter
from collections.abc import Callable
from typing import Any

from jitscope._ffi import runtime
from jitscope._ffi.function import Function, Origin, encode
from jitscope._ffi.messages import message
from jitscope._hosts.numba import naming
from jitscope._hosts.numba.pytensor import listing
from jitscope._hosts.numba.pytensor.origins import Tracer
from jitscope._run import active


class _Conversion:
    """Of one outermost graph."""

    def __init__(self, graph: Any) -> None:
        self.tracer = Tracer()
        #: Those of each of its nodes.
        self.origins: list[list[Origin]] = []
        ops = {node.op for node in getattr(graph, "apply_nodes", ())}
        self.ops_by_name = Counter(map(str, ops))


class _Nesting(threading.local):
    depth = 0
    conversion: _Conversion


_nesting = _Nesting()


def install(module: dict[str, Any]) -> None:
    if not {"numba_funcify_ensure_cache", "_njit"} <= module.keys():
        active.warn(message("unknown_pytensor"))
        return
    naming.hide_package("pytensor")
    convert, njit = module["numba_funcify_ensure_cache"], module["_njit"]
    module["numba_funcify_ensure_cache"] = functools.partial(_convert_and_name, convert)
    module["_njit"] = functools.partial(_decorate_and_hide, njit)


def _decorate_and_hide(njit: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """PyTensor generates source text too, which belongs to no module."""
    decorator = njit(*args, **kwargs)

    def decorate(function: Any) -> Any:
        if getattr(function, "__module__", "") is None:
            naming.hide(function)
        return decorator(function)

    return decorate if not (args and callable(args[0])) else decorator


def _convert_and_name(convert: Callable[..., Any], op: Any, *args: Any, **kwargs: Any) -> Any:
    depth = _nesting.depth
    if depth == 0:
        _nesting.conversion = _Conversion(op)
    _nesting.depth += 1
    try:
        converted, key = convert(op, *args, **kwargs)
        function = getattr(converted, "py_func", converted)
        if hasattr(op, "toposort"):
            _name_graph(op, function, key, depth)
        # Deeper ones are the body of an Elemwise's loop, which must go on vectorising.
        elif depth <= 1 or not isinstance(op, sys.modules["pytensor.scalar.basic"].ScalarOp):
            _name_op(op, kwargs.get("node"), function, key, depth)
    finally:
        _nesting.depth = depth
        if depth == 0:
            del _nesting.conversion
    return converted, key


def _name_graph(graph: Any, function: Any, key: str | None, depth: int) -> None:
    name = getattr(graph, "name", None) or f"graph of {', '.join(map(str, graph.outputs))}"
    described = Function(name, file="<pytensor>", always=depth <= 1)
    # One that can be cached is inside a wrapper.
    wrapped = getattr(function, "__globals__", {}).get("jitable_func")
    generated = getattr(wrapped, "py_func", function)
    if depth == 0 and hasattr(generated, "__source__"):
        # PyMC gives all its graphs one name.
        fingerprint = _shorten(key or generated.__source__)
        described = listing.add(name, fingerprint, generated, _nesting.conversion.origins)
        runtime.add_origins(described, _nesting.conversion.tracer.trace_graph())
    naming.rename(function, described)


def _name_op(op: Any, node: Any, function: Any, key: str | None, depth: int) -> None:
    conversion, name, file = _nesting.conversion, str(op), "<pytensor>"
    # The name of a large Composite, or of a Scan, does not say what is inside it.
    inner = getattr(getattr(op, "scalar_op", op), "fgraph", None)
    if inner and ("..." in name or hasattr(op, "fgraph")):
        fingerprint = _shorten(key or str([str(each.op) for each in inner.toposort()]))
        file = f"<pytensor {fingerprint}>"
        # The name is cached with the graph, so it must depend on nothing else.
        if depth == 1 and conversion.ops_by_name[name] > 1:
            name += f" #{fingerprint}"
    # The graph's own Ops run once for each call of it, so even a small one can afford a probe.
    described = Function(name, file=file, always=depth <= 1)
    naming.rename(function, described)
    if node:
        origins = conversion.tracer.trace(node)
        runtime.add_origins(described, origins)
        if depth == 1:
            conversion.origins.append(origins)


def _shorten(text: str) -> str:
    return hashlib.sha256(encode(text)).hexdigest()[:6]
