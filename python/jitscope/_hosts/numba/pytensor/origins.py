"""Traces each node of a PyTensor graph to the user's model.

PyTensor keeps the stack that made each variable, in `tag.trace`. Some rewrites drop it, fusion
among them, so this module remembers it across them. It never changes a graph.
"""

import functools
import os
import sys
import traceback
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from jitscope._ffi.function import Origin

#: A node of a large graph may depend on all of the model.
_MOST_INPUTS = 3

_Position = tuple[str, int]


class _Trace(NamedTuple):
    #: The innermost frame of the user's.
    position: _Position
    #: That frame called a library, such as PyMC, which made the variable.
    is_indirect: bool


_inherited: WeakKeyDictionary[Any, list[_Trace]] = WeakKeyDictionary()


def install(module: dict[str, Any]) -> None:
    graph = module["FunctionGraph"]
    original = graph.replace

    @functools.wraps(original)
    def replace(self: Any, var: Any, new_var: Any, *args: Any, **kwargs: Any) -> Any:
        # A variable that was there before, as x is for x * 1, has an origin of its own.
        is_new = getattr(new_var, "owner", None) and new_var not in self.variables
        if is_new and (traces := _list_traces(var)):
            _inherited[new_var] = traces
        return original(self, var, new_var, *args, **kwargs)

    graph.replace = replace


@functools.cache
def _is_users(path: str) -> bool:
    ours = sys.modules["pytensor"], sys.modules["jitscope"], os
    folders = tuple(os.path.dirname(module.__file__ or "") + os.sep for module in ours)
    is_installed = "/site-packages/" in path or "/dist-packages/" in path
    return not (is_installed or path.startswith((*folders, "<frozen")))


def _list_traces(variable: Any) -> list[_Trace]:
    traces = list(_inherited.get(variable, ()))
    for stack in getattr(getattr(variable, "tag", None), "trace", ()):
        # Graphs that an old PyTensor has pickled hold frames here, and not lists of them.
        frames = [frame[:2] for frame in stack if isinstance(frame, tuple)]
        if users := [frame for frame in frames if _is_users(frame[0])]:
            traces.append(_Trace(users[-1], is_indirect=users[-1] != frames[-1]))
    return list(dict.fromkeys(traces))


class Tracer:
    """For the nodes of one graph, and of the graphs inside it, each after its inputs."""

    def __init__(self) -> None:
        stack = [(f.f_code.co_filename, line) for f, line in traceback.walk_stack(sys._getframe())]
        #: The user's lines that are compiling the graph, from the innermost outwards.
        self._compiling = [position for position in stack if _is_users(position[0])]
        self._by_variable: dict[Any, list[Origin]] = {}

    def trace_graph(self) -> list[Origin]:
        return [Origin("", *position) for position in self._compiling[:1]]

    def trace(self, node: Any) -> list[Origin]:
        """Return the variables that it makes, and failing their lines, the nearest that it uses."""
        made = list(self._describe(node.outputs))
        used: list[Origin] = []
        if not any(origin.file for origin in made):
            nearest = (origin for each in node.inputs for origin in self._find_nearest(each))
            by_line: dict[_Position, Origin] = {}
            for origin in nearest:
                if origin.variable or (origin.file, origin.line) not in by_line:
                    by_line[origin.file, origin.line] = origin._replace(is_input=True)
            used = list(by_line.values())[:_MOST_INPUTS]
        located = [origin for origin in made if origin.file] or used
        self._by_variable |= dict.fromkeys(node.outputs, located)
        return made + used

    def _find_nearest(self, variable: Any) -> Sequence[Origin]:
        if variable in self._by_variable:
            return self._by_variable[variable]
        return [origin for origin in self._describe([variable]) if origin.file]

    def _describe(self, variables: Iterable[Any]) -> Iterator[Origin]:
        for variable in variables:
            # pm.sample() makes a graph as it compiles it, so its line says nothing of a node.
            positions = (
                trace.position
                for trace in _list_traces(variable)
                if not (trace.is_indirect and trace.position in self._compiling)
            )
            origin = Origin(variable.name or "", *next(positions, ("", 0)))
            if origin.variable or origin.file:
                yield origin
