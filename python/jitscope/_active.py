"""What is being profiled right now. The JIT integrations consult this."""

from jitscope._runtime import Recording

#: The pass's options, or None while nothing is being profiled.
options: str | None = None

recordings: list[Recording] = []


def warn(text: str) -> None:
    for recording in list(recordings):
        recording.warn(text)
