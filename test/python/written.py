"""Profiles that are written rather than recorded, so that every figure is known."""

import json

NS = 50_000_000


def write_profile(here, path, functions, records=(), **process):
    """Each function is its record, with the figures of its one node. A skipped one has none."""
    lines = [{"format": "jitscope", "version": 1}, {"type": "process", "wall_ns": 10**9, **process}]
    lines += [{"type": "function", "id": i, **each} for i, each in enumerate(functions)]
    lines += [{"type": "thread", "main": True}, {"type": "node", "id": 0}]
    probed = [(i, each) for i, each in enumerate(functions) if "skipped" not in each]
    for number, (i, each) in enumerate(probed, 1):
        figures = {"calls": 1, "timed_calls": 1, "exact_ns": NS, **each}
        lines.append({"type": "node", "id": number, "parent": 0, "function": i, **figures})
    here.write(path, "\n".join(map(json.dumps, [*lines, *records, {"type": "end"}])))
    return path
