"""Named regions in Python. _hosts/numba/regions has them for jitted code."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

from jitscope._ffi import runtime
from jitscope._ffi.messages import message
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
            active.warn(message("region_cut_short", opened._name, self._name))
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
