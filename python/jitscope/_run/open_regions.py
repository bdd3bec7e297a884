"""The regions that are open on each thread, and in each of its asyncio tasks.

runtime/tree/Tasks.h explains what happens to a task's regions while it waits.
"""

import functools
import sys
import threading
import weakref
from typing import Any

from jitscope._ffi import runtime
from jitscope._ffi.messages import message
from jitscope._run import active

#: Regions with their tokens, the innermost last.
Stack = list[tuple[Any, int]]


class _ThreadState(threading.local):
    def __init__(self) -> None:
        #: By the id of the task, or 0 for those outside any.
        self.stacks: dict[int, Stack] = {0: []}
        #: The same tasks. A strong reference would keep one from ever being destroyed.
        self.tasks: dict[int, weakref.ref[Any]] = {}
        #: The task whose regions the runtime is in.
        self.entered = 0


_thread = _ThreadState()


def forget_all() -> None:
    _thread.stacks, _thread.tasks, _thread.entered = {0: []}, {}, 0


def enter_current() -> Stack:
    """Return the stack for a region that opens now."""
    task = _find_task()
    if task is not None and id(task) != _thread.entered:
        _thread.tasks[id(task)] = weakref.ref(task)
        _watch_for_wait(task)
    _switch_to(0 if task is None else id(task))
    return _thread.stacks[_thread.entered]


def enter_holder_of(region: object) -> Stack:
    """Return the stack on which the region is open, or an empty one."""
    task = _find_task()
    own = 0 if task is None else id(task)
    # An asynchronous generator, or the garbage collector, may close another task's region.
    for keys in ((own,), _thread.stacks):
        for key in keys:
            if any(opened is region for opened, _ in reversed(_thread.stacks.get(key, ()))):
                _switch_to(key)
                return _thread.stacks[key]
    return []


def return_to_current() -> None:
    task = _find_task()
    _switch_to(id(task) if id(task) in _thread.stacks else 0)


def _find_task() -> Any:
    asyncio = sys.modules.get("asyncio")
    loop = getattr(asyncio, "_get_running_loop", lambda: None)()
    return asyncio.current_task(loop) if asyncio and loop else None


def _switch_to(key: int) -> None:
    thread = _thread
    if key == thread.entered:
        return
    if thread.entered:
        has_open_regions = bool(thread.stacks[thread.entered])
        runtime.leave_task(has_open_regions)
        if not has_open_regions:
            del thread.stacks[thread.entered]
            thread.tasks.pop(thread.entered, None)
    thread.entered = key
    if key:
        thread.stacks.setdefault(key, [])
        runtime.enter_task(key)
    active.announce_move()


def _watch_for_wait(task: Any) -> None:
    _hook_steps()
    # The step that is running now may have started without the hook.
    task.get_loop().call_soon(_after_step, id(task))


def _after_step(key: int) -> None:
    _switch_to(0)
    asyncio = sys.modules["asyncio"]
    if key in _thread.stacks and not isinstance(asyncio.get_running_loop(), asyncio.BaseEventLoop):
        active.warn(message("unknown_event_loop"))


def _is_running(key: int) -> bool:
    """If so, it has started another event loop inside its own step, as nest_asyncio allows."""
    task = _thread.tasks[key]() if key in _thread.tasks else None
    return task is not None and getattr(task.get_coro(), "cr_running", False)


@functools.cache
def _hook_steps() -> None:
    """asyncio's own loops run each step of a task through this method."""
    handle_type = sys.modules["asyncio"].Handle
    original = handle_type._run

    @functools.wraps(original)
    def run_step(handle: Any) -> Any:
        outer = _thread.entered if _is_running(_thread.entered) else 0
        if len(_thread.stacks) > 1:
            key = id(getattr(handle._callback, "__self__", None))
            _switch_to(key if key in _thread.stacks else 0)
        try:
            return original(handle)
        finally:
            _switch_to(outer)

    handle_type._run = run_step
