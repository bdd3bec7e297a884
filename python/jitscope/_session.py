"""Starting and stopping: a recording, with the JIT integrations switched on around it."""

import gc
import os
import sys
from _thread import RLock
from contextlib import suppress
from typing import Any

from jitscope import _active, _bridge, _children, _jax, _numba, _options, _runtime, _signals
from jitscope._runtime import Recording

_CHILDREN_WARNING = "the program has other processes, whose calls only `jitscope run` records"

_JAX_TRACE_BYTES = 256 << 20

#: The sessions that have not stopped.
_running: list["Session"] = []
#: Guards that list, and what follows from it in _active. Numba's lock is never taken inside it, as
#: a thread that is compiling may start or stop a session.
_lock = RLock()


def _renew_lock() -> None:
    global _lock
    _lock = RLock()


os.register_at_fork(after_in_child=_renew_lock)


class Session:
    """Sessions may overlap. The options of the first hold until the last has stopped.

    Any thread may call any method at any time.
    """

    def __init__(
        self, options: str, command: str = "", on_compile: _active.Listener | None = None
    ) -> None:
        _bridge.check_options(_options.for_pass(options))
        self.options = options
        self.follows_children = False
        self._listeners = [on_compile] if on_compile else []
        if _options.has(options, "log-compilations"):
            self._listeners.append(_log_compilation)
        self._final = b""
        try:
            with _signals.held():
                self._switch_on(command)
        except BaseException:
            self.close()
            raise

    def _switch_on(self, command: str) -> None:
        _numba.prepare()
        _jax.collect()
        _children.wrap_forks()
        self._children_before = _children.count_started()
        self._had_workers = _children.has_workers()
        code_options = _options.for_code(self.options)
        with _lock:
            self.recording = Recording()
            _running.append(self)
            _active.recordings.append(self.recording)
            _active.compile_listeners.extend(self._listeners)
            if _active.chosen_options is None:
                _active.choose_options(code_options)
            elif code_options and code_options != _active.chosen_options:
                self.recording.warn(
                    f"profiling had already started, so these were ignored: {code_options}"
                )
            self._describe()
            _follow_options()
        if command:
            self.recording.set_property("command", command)
        _numba.activate()
        _jax.prepare()
        _jax.update()

    def _describe(self) -> None:
        if _options.uses_timeline(self.options):
            self.recording.keep_timeline(_options.get_bytes(self.options, "timeline-size"))
        self.recording.set_property("host", "numba")
        self.recording.set_property("options", _active.chosen_options or "")
        if _options.has(_active.chosen_options, "allocations"):
            self.recording.set_property("allocations", "counted")

    def restart_after_fork(self) -> None:
        """Record this process by itself, from now on, and outside its parent's regions."""
        _runtime.leave_all_calls()
        if regions := sys.modules.get("jitscope._open_regions"):
            regions.forget_all()
        place = _active.recordings.index(self.recording)
        _active.recordings[place] = self.recording = Recording()
        self._describe()

    def snapshot(self) -> bytes:
        """Return the profile so far, or the whole of it once this has stopped."""
        if self._final:
            return self._final
        with _signals.held():
            _jax.collect()
            has_started_any = _children.count_started() != self._children_before
            if (has_started_any or self._had_workers) and not self.follows_children:
                self.recording.warn(_CHILDREN_WARNING)
            return self.recording.snapshot() or self._final

    def stop(self) -> bytes:
        try:
            with _signals.held():
                self._final = self.snapshot()
                self.close()
        except BaseException:
            # A signal's handler may have raised just before it could be held back.
            with suppress(MemoryError):
                self._final = self.snapshot()
            self.close()
            raise
        return self._final

    def close(self) -> None:
        """Stop without a snapshot."""
        with _signals.held():
            with _lock:
                if self not in _running:
                    return
                _running.remove(self)
                _active.recordings.remove(self.recording)
                for listener in self._listeners:
                    _active.compile_listeners.remove(listener)
                if not _running:
                    _active.choose_options(None)
                _follow_options()
            self.recording.stop()
            _jax.update()
            _numba.deactivate()


def _follow_options() -> None:
    """Switch on what the sessions that are running need, and nothing else."""
    code, asked = _active.chosen_options, ";".join(each.options for each in reversed(_running))
    _runtime.set_line_modes(_options.has(code, "lines"), _options.has(code, "coverage"))
    has_timeline = _options.uses_timeline(asked)
    _active.times_dispatch = has_timeline or _options.has(asked, "dispatch")
    _active.jax_trace_bytes = _options.get_bytes(asked, "jax-trace-size") or _JAX_TRACE_BYTES

    callback = _runtime.get_gc_callback()
    if callback in gc.callbacks:
        gc.callbacks.remove(callback)
    if has_timeline:
        gc.callbacks.append(callback)

    times_python = _options.has(asked, "python-functions")
    if times_python or "jitscope._python_calls" in sys.modules:
        from jitscope import _python_calls

        _python_calls.switch(times_python)


def _log_compilation(event: dict[str, Any]) -> None:
    verb = "failed to compile" if event["error"] else "compiled"
    what = f"{'loaded' if event['cache'] == 'hit' else verb} {event['name']}{event['signature']}"
    notes = "".join(f"; {event[field]}" for field in ("part", "reason", "error") if event[field])
    line = f"jitscope: {what} in {event['total_ns'] / 1e6:.0f} ms{notes}"
    line = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)
    if sys.stderr is sys.__stderr__:
        _runtime.say(line + "\n")
    elif sys.stderr:
        # A notebook shows only what goes through its own stream.
        with _signals.without_write_signals():
            print(line, file=sys.stderr)
