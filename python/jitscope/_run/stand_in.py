"""Replacing a built-in function, so that the program cannot tell."""

import sys
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

_replaced: list[tuple[ModuleType, str]] = []


def replace(module: ModuleType, name: str, hook: Callable[..., Any]) -> None:
    """The hook takes the function that it replaces, and then that function's arguments."""
    setattr(module, name, _StandIn(module.__name__, getattr(module, name), hook))
    _replaced.append((module, name))


def restore_all() -> None:
    """Like the finders of _import_hook, they would keep Numba alive, and slow the shutdown."""
    for module, name in _replaced:
        if isinstance(stand_in := getattr(module, name), _StandIn):
            setattr(module, name, stand_in.__wrapped__)


class _StandIn:
    """Like a built-in function, it pickles by name, and stays unbound in a class."""

    def __init__(self, module: str, original: Any, hook: Callable[..., Any]) -> None:
        self.__module__ = module
        self.__name__ = self.__qualname__ = original.__name__
        self.__doc__ = original.__doc__
        self.__wrapped__ = original
        self._hook = hook

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._hook(self.__wrapped__, *args, **kwargs)

    def __reduce__(self) -> str:
        return str(self.__name__)


def call_as_caller(original: Callable[[], Any]) -> Any:
    """For a hook: call it from the program's own line, which its warnings then name."""
    # This function, the hook and the stand-in come first.
    caller = sys._getframe(2).f_back
    if caller is None:
        return original()
    code = (lambda call: call()).__code__.replace(
        co_filename=caller.f_code.co_filename, co_firstlineno=caller.f_lineno or 1
    )
    return FunctionType(code, caller.f_globals)(original)
