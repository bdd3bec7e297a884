"""Starting and stopping: a recording, with the JIT integrations switched on around it."""

import itertools
import os
import sys
from functools import cache

from jitscope import _active, _bridge, _numba
from jitscope._runtime import Recording

_CHILDREN_WARNING = "the program started other processes, whose calls are not recorded"


class Session:
    """Sessions may overlap. Code is compiled with the options of the first."""

    def __init__(self, options: str, command: str = "") -> None:
        _bridge.check_options(options)
        _numba.prepare()
        warnings = _numba.collect_warnings()
        if _active.options is None:
            _active.options = options
        elif options and options != _active.options:
            warnings.append(f"profiling had already started, so these were ignored: {options}")
        _watch_forks()
        self._processes_before = _count_processes()

        self._recording = Recording()
        _active.recordings.append(self._recording)
        self._recording.set_property("options", _active.options)
        if command:
            self._recording.set_property("command", command)
        for warning in warnings:
            self._recording.warn(warning)

    def snapshot(self) -> bytes:
        if _count_processes() != self._processes_before:
            self._recording.warn(_CHILDREN_WARNING)
        return self._recording.snapshot()

    def stop(self) -> bytes:
        try:
            return self.snapshot()
        finally:
            _active.recordings.remove(self._recording)
            if not _active.recordings:
                _active.options = None
            self._recording.stop()


def _count_processes() -> str:
    """Return something that changes when multiprocessing makes a process, even with no fork."""
    module = sys.modules.get("multiprocessing.process")
    return repr(getattr(module, "_process_counter", itertools.count(1)))


@cache
def _watch_forks() -> None:
    os.register_at_fork(after_in_parent=lambda: _active.warn(_CHILDREN_WARNING))
