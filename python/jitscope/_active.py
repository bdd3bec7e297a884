"""What is being profiled right now. The JIT integrations consult this."""

from collections.abc import Callable
from typing import Any

from jitscope._runtime import Recording

Listener = Callable[[dict[str, Any]], object]

#: The options that code is compiled with, or None while nothing is being profiled.
options: str | None = None
times_dispatch = False

recordings: list[Recording] = []
compile_listeners: list[Listener] = []


def warn(text: str) -> None:
    for recording in list(recordings):
        recording.warn(text)


def announce_compilation(event: dict[str, Any]) -> None:
    for listener in list(compile_listeners):
        try:
            listener(dict(event))
        except Exception as error:
            # It would otherwise surface as a failure to compile.
            warn(f"on_compile raised {error!r}")
