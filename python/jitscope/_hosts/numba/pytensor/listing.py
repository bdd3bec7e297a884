"""The source that PyTensor generates for a graph, with a note of where each line comes from."""

import os
from collections.abc import Sequence
from types import FunctionType

from jitscope._ffi import runtime
from jitscope._ffi.function import Function, Origin, Source
from jitscope._hosts.numba.lines import sources

#: Equal graphs of one name share a row, so they must not bring it two texts.
_listed: set[Function] = set()


def add(graph: Function, generated: FunctionType, origins: Sequence[Sequence[Origin]]) -> None:
    """Take the origins of each node, in the order of the calls."""
    lines = generated.__source__.splitlines()  # type: ignore[attr-defined]
    # The cache keeps this with the code, and a later model may have the same graph elsewhere.
    sources.note_generated(generated, Source(graph, text="", lines=(), last=len(lines)))
    if graph in _listed:
        return
    _listed.add(graph)
    calls = [i for i, line in enumerate(lines) if " = " in line and line.lstrip()[0] != "#"]
    for index, of_node in zip(calls, origins, strict=True) if len(calls) == len(origins) else ():
        # PyTensor names each Op in a comment above its call.
        if of_node and lines[index - 1].lstrip().startswith("# "):
            lines[index - 1] = lines[index - 1].replace("# ", f"# {_describe(of_node)}: ", 1)
    runtime.add_source(Source(graph, "\n".join(lines) + "\n", lines=(), last=len(lines)))


def _describe(origins: Sequence[Origin]) -> str:
    parts: list[str] = []
    for index, origin in enumerate(origins):
        is_first_input = origin.is_input and not (index and origins[index - 1].is_input)
        position = f"{os.path.basename(origin.file)}:{origin.line}" if origin.file else ""
        # A name may have line breaks in it.
        parts.append(" ".join(f"{'uses' * is_first_input} {origin.variable} {position}".split()))
    return ", ".join(dict.fromkeys(parts))
