"""Starting and stopping: a recording, with the JIT integrations switched on around it."""

import os
import sys
from functools import cache

from jitscope import _active, _bridge, _numba
from jitscope._runtime import Recording

_CHILDREN_WARNING = "the program started other processes, whose calls are not recorded"
# Each is imported only to start a process, and none of them forks this one.
_PROCESS_STARTERS = (
    "multiprocessing.popen_spawn_posix",
    "multiprocessing.popen_forkserver",
    "joblib.externals.loky.backend.popen_loky_posix",
)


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
        self._starters_before = _process_starters()

        self._recording = Recording()
        _active.recordings.append(self._recording)
        self._recording.set_property("options", _active.options)
        if command:
            self._recording.set_property("command", command)
        for warning in warnings:
            self._recording.warn(warning)

    def snapshot(self) -> bytes:
        if _process_starters() != self._starters_before:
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


def _process_starters() -> list[str]:
    return [name for name in _PROCESS_STARTERS if name in sys.modules]


@cache
def _watch_forks() -> None:
    os.register_at_fork(after_in_parent=lambda: _active.warn(_CHILDREN_WARNING))
