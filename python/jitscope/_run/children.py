"""Following a program into the processes that it starts."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from itertools import count
from typing import Any

from jitscope._ffi import runtime
from jitscope._run import signals, stand_in
from jitscope._run.import_hook import when_imported

# Each has a get_preparation_data, whose result a new worker unpickles before it does anything.
_SPAWNERS = (
    *("multiprocessing.spawn", "multiprocess.spawn", "billiard.spawn"),
    *("loky.backend.spawn", "joblib.externals.loky.backend.spawn"),
)
# Each numbers the processes that it makes, and keeps those that it has not seen end.
_PROCESS_MODULES = ("multiprocessing.process", "multiprocess.process", "billiard.process")

#: Ends the name of a worker's file until it has started. runtime/format/Children.h says why.
PENDING = ".pending"

# A worker must run whether or not it can be profiled. If not, its parent finds an empty file.
_START_WORKER = f"""
try:
    from jitscope._start import profile_worker
    profile_worker(path, options)
except Exception:
    import contextlib, os
    with contextlib.suppress(OSError):
        os.rename(path + "{PENDING}", path)
"""


class Follower:
    """What "jitscope run" does about children. Other profiles only warn of them."""

    options: str

    def get_folder(self) -> str:
        """Return the folder in which children keep their profiles, or nothing."""
        raise NotImplementedError

    def make_file(self, suffix: str = "") -> str:
        """Return the path of a child's profile, or nothing. The file's name has the suffix too."""
        raise NotImplementedError

    def expect(self, path: str) -> None:
        raise NotImplementedError

    def continue_in_child(self, path: str) -> None:
        raise NotImplementedError


follower: Follower | None = None
forks = 0


@cache
def wrap_forks() -> None:
    """Python counts threads after the hooks of os.register_at_fork, so ours must start later."""
    for name in ("fork", "forkpty"):
        stand_in.replace(os, name, _fork)


def follow(new_follower: Follower) -> None:
    global follower
    follower = new_follower
    for name in _SPAWNERS:
        when_imported(name, partial(_wrap_spawner, name))


def count_started() -> tuple[int, int]:
    """Return something that changes at a fork, and when a pool or the like makes a process."""
    counters = (getattr(sys.modules.get(name), "_process_counter", 0) for name in _PROCESS_MODULES)
    # Asking a counter for its number would advance it. It reads "count(1)" at first.
    return forks, sum(int(repr(each)[6:-1]) - 1 for each in counters if isinstance(each, count))


def has_workers() -> bool:
    made = (list(getattr(sys.modules.get(name), "_children", ())) for name in _PROCESS_MODULES)
    return any(_is_running(process.pid) for processes in made for process in processes)


def _is_running(pid: int) -> bool:
    """The process's own is_alive() would reap it, which is for the program to do."""
    try:
        return os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None
    except ChildProcessError:
        # It is a fork server's child.
        return os.path.exists(f"/proc/{pid}")


def _fork(original: Callable[[], Any]) -> Any:
    global forks
    forks += 1
    parent = os.getpid()
    with signals.held():
        path = follower.make_file() if follower else ""
        runtime.before_fork()
        try:
            result = stand_in.call_as_caller(original)
            if follower and os.getpid() != parent:
                follower.continue_in_child(path)
            elif follower and path:
                follower.expect(path)
        except (OSError, RuntimeError):
            with suppress(OSError):
                os.unlink(path)
            raise
        finally:
            runtime.after_fork()
    return result


class _StartWorker:
    def __reduce__(self) -> tuple[Any, ...]:
        """This runs when a worker is about to start. Not all preparation data is for one."""
        if not follower or not (path := follower.make_file(PENDING)):
            return tuple, ()
        follower.expect(path)
        return exec, (_START_WORKER, {"path": path, "options": follower.options})


def _wrap_spawner(name: str) -> None:
    stand_in.replace(sys.modules[name], "get_preparation_data", _prepare_worker)


def _prepare_worker(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    data = original(*args, **kwargs)
    data["jitscope"] = _StartWorker()
    return data
