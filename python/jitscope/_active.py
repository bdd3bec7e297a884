"""What is being profiled right now. The JIT integrations consult this."""

from collections.abc import Callable
from typing import Any

from jitscope import _signals
from jitscope._function import Function
from jitscope._runtime import CACHE_NAMES, Recording

Listener = Callable[[dict[str, Any]], object]

#: The options that code is compiled with, or None while nothing is being profiled.
options: str | None = None
times_dispatch = False
jax_trace_bytes = 0
#: Called when this thread has entered or left a region.
on_move: Callable[[], None] | None = None

recordings: list[Recording] = []
compile_listeners: list[Listener] = []


def warn(text: str) -> None:
    for recording in list(recordings):
        recording.warn(text)


def announce_move() -> None:
    if listener := on_move:
        listener()


def announce_compilation(
    function: Function, part: str, total_ns: int, cache: int, reason: str, error: str
) -> None:
    event = {
        "name": function.name,
        "signature": function.signature,
        "part": part or None,
        "total_ns": total_ns,
        "cache": CACHE_NAMES[cache],
        "reason": reason or None,
        "error": error or None,
    }
    for listener in list(compile_listeners):
        with _signals.held():
            try:
                listener(dict(event))
            except Exception as error:
                # It would otherwise surface as a failure to compile.
                warn(f"on_compile raised {error!r}")
