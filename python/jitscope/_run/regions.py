"""Named regions and the clock, in Python. _hosts/numba/regions has them for jitted code."""

from __future__ import annotations

import functools
import inspect
import time
from collections.abc import Callable
from typing import Any, TypeVar, cast

from jitscope._ffi import runtime
from jitscope._run import active, open_regions

_Decorated = TypeVar("_Decorated", bound=Callable[..., Any])


class region:
    """Names a with block or a function, in the tree and on the timeline.

    A label tells uses of one name apart. Outside a profile, this does nothing.
    """

    __module__ = "jitscope"
    __slots__ = ("_label", "_name")

    def __init__(self, name: str, label: object = None) -> None:
        if not isinstance(name, str):
            raise TypeError(f"a region's name must be a str, not {type(name).__name__}")
        self._name = name
        self._label = label

    def __enter__(self) -> None:
        if active.recordings:
            label = "" if self._label is None else str(self._label)
            stack = open_regions.enter_current()
            stack.append((self, runtime.begin_region(self._name, label)))
            active.announce_move()

    def __exit__(self, *failure: object) -> None:
        stack = open_regions.enter_holder_of(self)
        if not stack:
            return
        while True:
            opened, token = stack.pop()
            runtime.end_region(token)
            if opened is self:
                break
            active.warn(
                f"region {opened._name} was cut short by the end of {self._name}: "
                "a region should not stay open across yield, or across an await outside asyncio"
            )
        open_regions.return_to_current()
        active.announce_move()

    def __call__(self, function: _Decorated) -> _Decorated:
        if (
            inspect.isgeneratorfunction(function)
            or inspect.iscoroutinefunction(function)
            or inspect.isasyncgenfunction(function)
        ):
            raise TypeError("a region cannot decorate a generator or a coroutine; use it inside")

        @functools.wraps(function)
        def in_region(*args: Any, **kwargs: Any) -> Any:
            with self:
                return function(*args, **kwargs)

        return cast(_Decorated, in_region)


class _Clock:
    """now() returns the nanoseconds of time.monotonic_ns(), in Python and in jitted code."""

    __name__ = "now"

    def __call__(self) -> int:
        return time.monotonic_ns()

    def __reduce__(self) -> str:
        return "now"

    @property
    def _numba_type_(self) -> object:
        from jitscope._hosts.numba.regions import clock

        return clock.TYPE


now = _Clock()
