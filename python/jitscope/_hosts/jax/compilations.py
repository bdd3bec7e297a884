"""Records what JAX compiles, from the timer that JAX puts around each phase.

That timer also feeds the listeners of jax.monitoring, but those belong to the program. It may list
them or clear them, and one of them may raise between a phase's two events.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import jax
from jax._src import dispatch, monitoring

from jitscope._ffi import runtime
from jitscope._ffi.messages import message
from jitscope._hosts.jax import heap, marks, reasons, requests
from jitscope._run import active, signals, stand_in

# By event: the phase, and what to call a compilation that goes no further.
_PHASES = {
    "/jax/core/compile/jaxpr_trace_duration": ("trace", message("traced_only")),
    "/jax/core/compile/jaxpr_to_mlir_module_duration": ("lower", message("lowered_only")),
    "/jax/core/compile/backend_compile_duration": ("compile", ""),
}
_ORDER = [phase for phase, _ in _PHASES.values()]
_CACHE_EVENTS = {
    "/jax/compilation_cache/compile_requests_use_cache": runtime.CACHE_MISS,
    "/jax/compilation_cache/cache_hits": runtime.CACHE_HIT,
}
_CACHE_REASONS = {
    runtime.CACHE_OFF: message("no_cache_folder"),
    runtime.CACHE_MISS: message("not_cached_yet"),
    runtime.CACHE_HIT: "",
}


@dataclass(eq=False)
class _Phase:
    name: str
    #: What JAX calls the function.
    jax_name: str
    request: requests.Request
    start_ns: int
    #: Of the same compilation's earlier phases.
    earlier_ns: int
    heap_bytes: int
    cache: int = runtime.CACHE_OFF
    mark: Any = None


class _ThreadState(threading.local):
    def __init__(self) -> None:
        #: None stands for one that is not recorded.
        self.open: list[_Phase | None] = []


_thread = _ThreadState()
#: By thread: the phase that ended last, if the compilation has more to come.
_unfinished: dict[int, _Phase] = {}
_compiling: list[_Phase] = []
_kept_bytes = 0


class _Timer:
    """Stands in for JAX's timer of a phase, and records the phase just inside it."""

    def __init__(self, timer: Any) -> None:
        self._timer = timer

    def __enter__(self) -> None:
        self._timer.__enter__()
        self._depth = len(_thread.open)
        try:
            _shielded(_begin, self._timer.event, str(self._timer.fun_name))
        except BaseException as error:
            # After a Ctrl-C in here, Python will not call __exit__.
            self._close(type(error))
            raise

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> Any:
        self._close(failure)
        return self._timer.__exit__(failure, *details)

    def _close(self, failure: type[BaseException] | None) -> None:
        if len(_thread.open) > self._depth and (phase := _thread.open.pop()):
            _shielded(_end, phase, failure.__name__ if failure else "")


def listen() -> None:
    stand_in.replace(dispatch, "log_elapsed_time", _make_timer)
    stand_in.replace(monitoring, "record_event", _record_event)


def forget_unfinished() -> None:
    """A recording that starts now would not see a compilation from before it."""
    _unfinished.clear()


def is_compiling() -> bool:
    return bool(_compiling)


def kept_bytes() -> int:
    """Return how much compiling has added to the heap."""
    return _kept_bytes


def _make_timer(original: Any, /, *args: Any, **kwargs: Any) -> Any:
    timer = original(*args, **kwargs)
    if not hasattr(timer, "event") or not hasattr(timer, "fun_name"):
        active.warn(message("jax_hides_compilations"))
        return timer
    return _Timer(timer) if timer.event in _PHASES else timer


def _record_event(original: Any, /, event: str, **details: object) -> None:
    _shielded(_note_cache, event)
    original(event, **details)


@signals.held()
def _shielded(action: Callable[..., None], *args: object) -> None:
    try:
        action(*args)
    except Exception as error:
        # It would otherwise surface as a failure to compile.
        active.warn(message("jax_compilation_lost", repr(error)))


def _begin(event: str, name: str) -> None:
    phase, part = _PHASES[event]
    _thread.open.append(None)
    # JAX traces helpers of its own as it lowers.
    if not active.recordings or (phase == "trace" and len(_thread.open) > 1):
        return
    if phase != "trace":
        name = name.removeprefix("jit(").removesuffix(")")
    request = requests.find(phase, name)
    earlier = _unfinished.pop(threading.get_ident(), None)
    if earlier and _ORDER.index(earlier.name) < _ORDER.index(phase):
        request = request.following(earlier.request)
    else:
        earlier = None
    goes_on = earlier is not None and earlier.request.describe() == request.describe()
    begin = runtime.resume_compilation if goes_on else runtime.begin_compilation
    heap_bytes = heap.measure_small_blocks() if phase == "compile" else 0
    earlier_ns = earlier.earlier_ns if earlier and goes_on else 0
    opened = _Phase(phase, name, request, time.monotonic_ns(), earlier_ns, heap_bytes)
    if begin(request.describe(), part, phase):
        _thread.open[-1] = opened
        _compiling.append(opened)
        opened.mark = marks.open_phase(phase, name)


def _note_cache(event: str) -> None:
    if event in _CACHE_EVENTS and _thread.open and (phase := _thread.open[-1]):
        is_on = jax.config.jax_compilation_cache_dir
        phase.cache = _CACHE_EVENTS[event] if is_on else runtime.CACHE_OFF


def _end(phase: _Phase, error: str) -> None:
    global _kept_bytes
    is_last, reason = phase.name == "compile", ""
    try:
        _compiling.remove(phase)
        if phase.mark:
            phase.mark.__exit__(None, None, None)
        phase.earlier_ns += time.monotonic_ns() - phase.start_ns
        if is_last and not error:
            cause, reason = reasons.explain(phase.request)
            runtime.explain_compilation(cause, _CACHE_REASONS[phase.cache])
            # Calls of different pmaps share a name, so they may be taken for each other.
            needs_number = phase.jax_name != phase.request.name or requests.is_ahead_of_time()
            # One from the persistent cache gets a new number, but its kernels keep the old one.
            has_number = phase.cache != runtime.CACHE_HIT
            if needs_number and has_number and (executable := requests.find_executable()):
                marks.mark_program(executable, phase.jax_name)
    finally:
        runtime.end_compilation(phase.cache, reason, error)
    marks.mark_position()
    if is_last:
        _kept_bytes += heap.measure_small_blocks() - phase.heap_bytes
    elif not error:
        _unfinished[threading.get_ident()] = phase
        return
    function = phase.request.describe()
    active.announce_compilation(function, "", phase.earlier_ns, phase.cache, reason, error)
