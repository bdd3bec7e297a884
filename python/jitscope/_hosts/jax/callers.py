"""Notes the Python stack of each call of a jitted function, which XLA's trace does not have."""

import functools
from typing import Any

from jax._src import api, traceback_util
from jax._src.interpreters import pxla

from jitscope._ffi import runtime

_note_stack = runtime.get_call_noter()


def switch(on: bool) -> None:
    """Most calls stay in C++, and then run one hook. jax_debug_nans has first claim on that."""
    hook = getattr(api, "_post_hook_state", None)
    if hook is not None and hook.get_global() in (None, _note_stack):
        hook.set_global(_note_stack if on else None)
    if on:
        _hook_slow_calls()


@functools.cache
def _hook_slow_calls() -> None:
    """A function's first call goes through Python, as does every call of one with side effects."""
    executor: Any = pxla.ExecuteReplicated
    original = executor.__call__

    @functools.wraps(original)
    def note_and_call(*args: Any) -> Any:
        _note_stack(None, None, None, None)
        return original(*args)

    traceback_util.register_exclusion(__file__)
    executor.__call__ = note_and_call
