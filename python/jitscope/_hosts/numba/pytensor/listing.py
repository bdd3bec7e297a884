"""The source that PyTensor generates for a graph, with a note of where each line comes from."""

import os
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from jitscope._ffi import runtime
from jitscope._ffi.function import Function, Origin, Source
from jitscope._hosts.numba.lines import sources

#: By name and fingerprint. Equal graphs from different lines of a model must not share a row.
_texts: defaultdict[tuple[str, str], list[str]] = defaultdict(list)


def add(name: str, fingerprint: str, generated: Any, origins: list[list[Origin]]) -> Function:
    """Take the origins of each node, in the order of the calls. Return the graph's description."""
    text = _annotate(generated.__source__.splitlines(), origins)
    if text not in (known := _texts[name, fingerprint]):
        known.append(text)
    variant = f"-{known.index(text) + 1}" if known.index(text) else ""
    graph = Function(name, file=f"<pytensor {fingerprint}{variant}>", line=1, always=True)
    source = Source(graph, text, lines=(), last=text.count("\n"))
    runtime.add_source(source)
    # The cache keeps this with the code, and a later model may have the same graph elsewhere.
    sources.note_generated(generated, source._replace(text=""))
    return graph


def _annotate(lines: list[str], origins: list[list[Origin]]) -> str:
    calls = [i for i, line in enumerate(lines) if " = " in line and line.lstrip()[0] != "#"]
    for index, of_node in zip(calls, origins, strict=True) if len(calls) == len(origins) else ():
        # PyTensor names each Op in a comment above its call.
        if of_node and lines[index - 1].lstrip().startswith("# "):
            lines[index - 1] = lines[index - 1].replace("# ", f"# {_describe(of_node)}: ", 1)
    return "\n".join(lines) + "\n"


def _describe(origins: Sequence[Origin]) -> str:
    parts: list[str] = []
    for index, origin in enumerate(origins):
        is_first_input = origin.is_input and not (index and origins[index - 1].is_input)
        position = f"{os.path.basename(origin.file)}:{origin.line}" if origin.file else ""
        # A name may have line breaks in it.
        parts.append(" ".join(f"{'uses' * is_first_input} {origin.variable} {position}".split()))
    return ", ".join(dict.fromkeys(parts))
