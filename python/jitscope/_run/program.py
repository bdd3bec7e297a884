"""What "jitscope run" does inside the program's own interpreter, and in those of its children."""

import _signal  # type: ignore[import-not-found]  # signal itself would import enum: 5 ms.
import atexit
import os
import sys
import time
from _operator import index
from _thread import allocate_lock
from contextlib import suppress
from typing import Any

from jitscope._ffi import runtime
from jitscope._ffi.messages import message
from jitscope._ffi.runtime import Outputs
from jitscope._run import (
    active,
    children,
    hosts,
    import_hook,
    settings,
    signals,
    stand_in,
    subprocesses,
)
from jitscope._run.session import Session

#: The command of a fork or a pool's worker, whose own command line says nothing of use.
_COPY = "a child process"


def profile_until_exit(outputs: Outputs, options: str, command: str) -> None:
    run = _Run(options, os.path.dirname(outputs.path), command)
    run.begin(outputs._replace(may_be_cancelled=run.runs_module))
    _take_over_exits(run)


def profile_worker(path: str, options: str) -> None:
    # Its pool has started it through subprocess, so it is being profiled already.
    if children.follower:
        return
    run = _Run(options, "", _COPY)
    os.rename(path + children.PENDING, path)
    run.become_child(path)
    _take_over_exits(run)


def profile_child(folder: str, options: str) -> None:
    """This raises before it has changed anything if the run has ended, and its folder is gone."""
    if _has_little_memory():
        return
    path = os.path.join(folder, _name_file())
    os.mknod(path, 0o600)
    try:
        run = _Run(options, "", " ".join(sys.orig_argv[1:]))
    except Exception:
        # Its Numba may be unsupported. An empty file would mean that this child had been killed.
        os.unlink(path)
        raise
    run.become_child(path)
    _take_over_exits(run)


def _has_little_memory() -> bool:
    """Our threads' stacks and heaps would count towards a limit that its parent has chosen."""
    import resource

    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return any(0 <= limit < 4 << 30 for limit in limits)


def _name_file() -> str:
    return f"{time.monotonic_ns():020}-{os.urandom(4).hex()}.jitscope"


class _Run(children.Follower):
    def __init__(self, options: str, output_folder: str, command: str) -> None:
        self.options = options
        #: Where children keep their profiles. It is made for the first.
        self._folder = ""
        self._folder_lock = allocate_lock()
        # Chosen now, since a temporary folder that the program sets later is its own to remove.
        places = filter(None, (os.environ.get("TMPDIR"), "/tmp", output_folder))
        self._places_for_folder = [os.path.abspath(place) for place in places]
        self._is_child = False
        #: The process whose run has not ended yet.
        self._pid = os.getpid()
        self.runs_module = sys.argv[0] == "-m"
        self._session = Session(options, command)
        self._session.follows_children = True

    def begin(self, outputs: Outputs) -> None:
        self._session.recording.begin_run(outputs)

    def get_folder(self) -> str:
        if self._pid != os.getpid():
            return ""
        with signals.held(), self._folder_lock:
            try:
                return self._folder or self._make_folder()
            except OSError as error:
                self._warn_of_no_file(error)
                return ""

    def make_file(self, suffix: str = "") -> str:
        if not (folder := self.get_folder()):
            return ""
        path = os.path.join(folder, _name_file())
        with signals.held():
            try:
                os.mknod(path + suffix, 0o600)
            except OSError as error:
                self._warn_of_no_file(error)
                return ""
        return path

    def _warn_of_no_file(self, error: OSError) -> None:
        place = os.path.dirname(error.filename or self._folder)
        self._session.recording.warn(message("no_file_for_child", place, error.strerror))

    def _make_folder(self) -> str:
        # No tempfile module: by now, an import could find a file of the program's instead.
        name = f"jitscope-{os.urandom(8).hex()}"
        *preferred, last = (os.path.join(place, name) for place in self._places_for_folder)
        for folder in preferred:
            with suppress(OSError):
                return self._use_folder(folder)
        return self._use_folder(last)

    def _use_folder(self, folder: str) -> str:
        os.mkdir(folder, 0o700)
        self._folder = folder
        self._session.recording.add_children(folder)
        return folder

    def expect(self, path: str) -> None:
        self._session.recording.expect_child(path)

    def continue_in_child(self, path: str) -> None:
        self._folder_lock = allocate_lock()
        # The fork has worked, whatever happens here. The parent will miss the profile, and warn.
        with suppress(Exception):
            if path:
                self._session.restart_after_fork()
                self._session.recording.set_property("command", _COPY)
                self.become_child(path)

    def become_child(self, path: str) -> None:
        self._folder = os.path.dirname(path)
        self._is_child, self._pid = True, os.getpid()
        active.is_in_child = True
        self._session.recording.set_property("parent", str(os.getppid()))
        self.begin(Outputs(path, path, is_child=True))

    def finish(self) -> None:
        if os.getpid() != self._pid:
            return
        with signals.held():
            self._pid = 0
            for host in hosts.registered:
                host.collect()
            if self._is_mistyped_module():
                runtime.cancel_run()
            else:
                # The program's own output comes before the summary.
                for stream in () if self._is_child else (sys.stdout, sys.stderr):
                    with suppress(Exception):
                        stream.flush()
                is_interrupted = isinstance(getattr(sys, "last_value", None), KeyboardInterrupt)
                runtime.end_run(runtime.INTERRUPT if is_interrupted else runtime.NORMAL)
            self._session.close()
            import_hook.stop_waiting()
            stand_in.restore_all()
            signals.drop_waiting()

    def _is_mistyped_module(self) -> bool:
        """That must not cost the user an earlier profile."""
        has_jit = any(host.name in sys.modules for host in hosts.registered)
        is_missing = self.runs_module and sys.modules["__main__"].__spec__ is None
        return is_missing and not has_jit and not self._is_child

    def exit_now(self, original: Any, status: Any) -> None:
        """os._exit. No other thread may get the GIL, or the program would run on meanwhile."""
        code = index(status)
        if os.getpid() != self._pid or not -(2**31) <= code < 2**31:
            original(code)
        with signals.held():
            try:
                for host in hosts.registered:
                    host.collect_if_alone()
            finally:
                # It is how a forked child usually ends.
                runtime.exit_now(code, runtime.NORMAL if self._is_child else runtime.EXIT)


def _take_over_exits(run: _Run) -> None:
    # Registered before any of the program's own, so it runs after them and after its threads.
    # A Ctrl-C that is pending stops the first call before its first line.
    for _ in range(2):
        atexit.register(run.finish)
    stand_in.replace(os, "_exit", run.exit_now)
    # The other forms of exec call these.
    for name in ("execv", "execve"):
        stand_in.replace(os, name, _save_and_execute)
    stand_in.replace(_signal, "signal", _set_handler)
    faulthandler = sys.modules.get("faulthandler")
    runtime.catch_signals(bool(faulthandler and faulthandler.is_enabled()))
    if not settings.has(run.options, "no-children"):
        children.follow(run)
        subprocesses.follow()


def _save_and_execute(original: Any, *args: Any, **kwargs: Any) -> Any:
    """The recording goes on, as this may fail."""
    for host in hosts.registered:
        host.collect_if_alone()
    runtime.save_now(runtime.EXEC)
    return original(*args, **kwargs)


def _set_handler(original: Any, number: int, handler: object) -> Any:
    """A program that puts the default back has also removed our handler."""
    previous = original(number, handler)
    if handler == _signal.SIG_DFL or handler is _signal.default_int_handler:
        runtime.catch_signals(False)
    return previous
