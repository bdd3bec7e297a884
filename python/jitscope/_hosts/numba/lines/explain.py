"""Explains the functions that samples have hit, just before a profile is written.

A child process has no such moment, as a pool ends its workers with a signal. So its functions are
explained before they run.
"""

import time
from typing import Any, NamedTuple

from jitscope._ffi import bridge, runtime
from jitscope._ffi.errors import Error
from jitscope._ffi.messages import message
from jitscope._hosts.numba import contents
from jitscope._run import active, forks, settings

#: After this long, the remaining functions are left out unless they are hot.
_BUDGET_SECONDS = 1.0
_HOT_SHARE = 0.01


class _Function(NamedTuple):
    symbol: bytes
    start: int
    size: int


class _Loaded(NamedTuple):
    library: Any
    machine_code: bytes
    unexplained: set[_Function]


_loaded: list[_Loaded] = []


def remember(library: Any, machine_code: bytes, section: bridge.Section, address: int) -> None:
    start = address - section.symbol_offset
    functions = {_Function(f.symbol, start + f.offset, f.size) for f in section.functions}
    _loaded.append(_Loaded(library, machine_code, functions))
    explain_if_in_child(library)


def explain_if_in_child(library: Any) -> None:
    """A library from the cache is loaded first, and gets its IR afterwards."""
    if active.is_in_child and contents.get(library).bitcode:
        for loaded in _loaded:
            if loaded.library is library and loaded.unexplained:
                _explain(loaded, list(loaded.unexplained))


def _explain_for_child() -> None:
    """The newest come first, as a program compiles its callers after their callees."""
    deadline = time.thread_time() + _BUDGET_SECONDS
    for loaded in _loaded[::-1] if settings.has(active.chosen_options, "explain") else ():
        if loaded.unexplained and time.thread_time() < deadline:
            _explain(loaded, list(loaded.unexplained))


forks.register(before=_explain_for_child)


def explain_sampled() -> None:
    sampled = [(each, _count_samples(each)) for each in list(_loaded)]
    sampled.sort(key=lambda pair: sum(pair[1].values()), reverse=True)
    least_hot = _HOT_SHARE * sum(sum(counts.values()) for _, counts in sampled)
    deadline = time.thread_time() + _BUDGET_SECONDS
    for loaded, counts in sampled:
        if counts and (time.thread_time() < deadline or sum(counts.values()) >= least_hot):
            _explain(loaded, list(counts))


def _count_samples(loaded: _Loaded) -> dict[_Function, int]:
    counts = {f: runtime.count_samples(f.start, f.size) for f in list(loaded.unexplained)}
    return {function: count for function, count in counts.items() if count}


def _explain(loaded: _Loaded, functions: list[_Function]) -> None:
    loaded.unexplained.difference_update(functions)
    if not (bitcode := contents.get(loaded.library).bitcode):
        return
    try:
        explained = bridge.explain(bitcode, loaded.machine_code, [f.symbol for f in functions])
        for function, records in zip(functions, explained, strict=True):
            runtime.explain_code(function.start, function.size, records)
    except (Error, OSError) as error:
        active.warn(message("not_explained", loaded.library.name, error))
