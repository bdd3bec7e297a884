"""Records what Numba compiles, and for how long.

Numba's own events miss cache loads, ufuncs and cfuncs, so these hooks wrap each way in.
"""

import functools
import threading
import time
from collections.abc import Iterator, Sequence, Sized
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

from numba.core import errors, sigutils
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from jitscope._ffi import runtime
from jitscope._ffi.function import INTERNAL, Function
from jitscope._ffi.messages import message
from jitscope._hosts.numba import (
    cache_reasons,
    causes,
    contents,
    naming,
    owners,
    reasons,
    stack,
    targets,
)
from jitscope._hosts.numba.original import Original
from jitscope._run import active, signals, stacks


@dataclass
class Compilation:
    function: Function
    #: The code to probe. None if that is Numba's own, or only a part of the function.
    source: FunctionType | None
    cache: int = runtime.CACHE_OFF
    cache_reason: str = ""
    #: For a miss that was no failure of the cache.
    why_missed: str = ""
    #: Functions that Numba has inlined into it, before LLVM could see them.
    inlined: set[Function] = field(default_factory=set)
    #: The line of the parallel loop that is being lowered.
    loop_line: int = 0
    #: With --lines, how far lowering has got.
    place: Any = None
    is_for_cpu: bool = True

    def is_of(self, lowered: FunctionType) -> bool:
        # Numba writes a function of its own around a stencil's kernel.
        is_stencil = lowered.__name__.startswith("__numba_stencil")
        return self.source is not None and (lowered is self.source or is_stencil)


class _ThreadState(threading.local):
    def __init__(self) -> None:
        self.open: list[Compilation] = []
        #: The current phase of each open compilation that the runtime knows of.
        self.phases: list[str] = []
        self.avoids_cache = False


_thread = _ThreadState()


def current() -> Compilation | None:
    return _thread.open[-1] if _thread.open else None


def is_for_other_target() -> bool:
    """Whether what this thread is compiling now is to be left alone."""
    # CUDA's dispatcher has a compile() of its own, so no compilation is open for it.
    return not _thread.open[-1].is_for_cpu if _thread.open else targets.is_overridden()


def avoids_cache() -> bool:
    return _thread.avoids_cache


@contextmanager
def without_cache() -> Iterator[None]:
    previous, _thread.avoids_cache = _thread.avoids_cache, True
    try:
        yield
    finally:
        _thread.avoids_cache = previous


@contextmanager
def phase(name: str) -> Iterator[None]:
    phases = _thread.phases
    if not phases:
        yield
        return
    previous, phases[-1] = phases[-1], name
    runtime.set_phase(name)
    try:
        yield
    finally:
        phases[-1] = previous
        runtime.set_phase(previous)


@functools.cache
def _finish_loading_numba() -> None:
    """Numba loads most of itself for its first compilation, which is not that function's cost."""
    stacks.count_as_import("numba (set-up)", cpu_target.target_context.refresh)


@contextmanager
def compiling(
    function: Function, source: FunctionType | None, part: str = "", reason: str = ""
) -> Iterator[None]:
    if active.options is not None and not _thread.open:
        _finish_loading_numba()
    is_internal = function.role == INTERNAL
    compilation = Compilation(function, None if is_internal else source)
    # Numba's own functions count towards the function that needs them.
    is_recorded = (
        active.options is not None
        and not (is_internal and _thread.phases)
        and runtime.begin_compilation(function, part, "frontend")
    )
    if is_recorded:
        _thread.phases.append("frontend")
    _thread.open.append(compilation)
    error, start_ns = "", time.monotonic_ns()
    try:
        with stack.room_for_hooks():
            yield
    except errors.ForceLiteralArg:
        compilation.cache_reason = message("restarted_with_literal")
        raise
    except BaseException as failure:
        error = type(failure).__name__
        raise
    finally:
        _thread.open.pop()
        if is_recorded:
            _thread.phases.pop()
            reason = compilation.cache_reason + reason
            runtime.end_compilation(compilation.cache, reason, error)
            if not is_internal:
                total_ns = time.monotonic_ns() - start_ns
                cache = compilation.cache
                active.announce_compilation(function, part, total_ns, cache, reason, error)


@signals.held()
def parse_arguments(signature: Any) -> tuple[Any, ...] | None:
    try:
        return tuple(sigutils.normalize_signature(signature)[0])
    except Exception:
        # Numba will say what is wrong with it.
        return None


@contextmanager
def _explained(dispatcher: Any, arguments: Sequence[Any], earlier: Sized) -> Iterator[None]:
    """Inside `compiling`: say what asked for it, and why the cache did not have it."""
    compilation = _thread.open[-1]
    if not (source := compilation.source) or active.options is None:
        yield
        return
    is_nested = any(each.function.role != INTERNAL for each in _thread.open[:-1])
    cause = causes.explain(compilation.function, dispatcher, earlier, is_nested)
    runtime.explain_compilation(cause, "")
    yield
    if compilation.cache == runtime.CACHE_OFF:
        result = getattr(dispatcher, "overloads", {}).get(tuple(arguments))
        why = cache_reasons.forecast(source, arguments, result)
    elif compilation.cache == runtime.CACHE_HIT:
        why = ""
    else:
        lasting = cache_reasons.find_lasting(source, arguments)
        why = compilation.cache_reason or lasting or compilation.why_missed
    runtime.explain_compilation(cause, why)


def _compile_if_new(original: Original, dispatcher: Any, signature: Any, part: str = "") -> Any:
    with global_compiler_lock:
        arguments = parse_arguments(signature)
        # Type inference asks again and again for what has been compiled already.
        if arguments is None or arguments in dispatcher.overloads or not dispatcher._can_compile:
            return original(dispatcher, signature)
        source = dispatcher.py_func
        if part:
            whole = _find_whole(dispatcher) or naming.describe(source)
            scope = compiling(whole, None, part)
        else:
            reason = reasons.explain(source, arguments, dispatcher.overloads)
            scope = compiling(naming.describe(source, arguments), source, reason=reason)
        start_ns = time.monotonic_ns()
        with scope, _explained(dispatcher, arguments, dispatcher.overloads):
            result = stack.call_in_one_chunk(original, dispatcher, signature)
        users = [each.function for each in _thread.open if each.function.role != INTERNAL]
        if users and _thread.phases and naming.describe(source).role == INTERNAL:
            causes.note_helper(dispatcher, users[-1], time.monotonic_ns() - start_ns)
        if not part:
            _note_parts(dispatcher.overloads.get(arguments), naming.describe(source, arguments))
        return result


def _note_parts(result: Any, whole: Function) -> None:
    """Lifted code is compiled when it first runs, and does not know its owner's signature."""
    # A with block that needs no code of its own, such as parallel_chunksize, leaves a None.
    for lifted in filter(None, (result and result.lifted) or ()):
        lifted._jitscope_whole = whole


def _find_whole(lifted: Any) -> Function | None:
    for compilation in reversed(_thread.open):
        if compilation.source is lifted.py_func:
            lifted._jitscope_whole = compilation.function
            break
    return getattr(lifted, "_jitscope_whole", None)


def compile_function(original: Original, dispatcher: Any, sig: Any) -> Any:
    if targets.is_cpu_dispatcher(dispatcher):
        return _compile_if_new(original, dispatcher, sig)
    # Nothing is recorded, but a caller for the CPU must not take this code for a part of its own.
    _thread.open.append(Compilation(Function("", role=INTERNAL), None, is_for_cpu=False))
    try:
        return original(dispatcher, sig)
    finally:
        _thread.open.pop()


def compile_lifted_loop(original: Original, dispatcher: Any, sig: Any) -> Any:
    return _compile_if_new(original, dispatcher, sig, message("lifted_loop"))


def compile_with_block(original: Original, dispatcher: Any, sig: Any) -> Any:
    return _compile_if_new(original, dispatcher, sig, message("with_block"))


def compile_cfunc(original: Original, cfunc: Any) -> Any:
    source = cfunc._pyfunc
    owners.add(cfunc)
    with (
        global_compiler_lock,
        compiling(naming.describe(source, cfunc._sig.args), source),
        _explained(cfunc, cfunc._sig.args, ()),
    ):
        return original(cfunc)


def compile_ufunc(original: Original, dispatcher: Any, sig: Any, *args: Any) -> Any:
    source, arguments = dispatcher.py_func, parse_arguments(sig)
    reason = reasons.explain(source, arguments or (), (old.args for old in dispatcher.overloads))
    with (
        global_compiler_lock,
        compiling(naming.describe(source, arguments), source, "", reason),
        _explained(dispatcher, arguments or (), dispatcher.overloads),
    ):
        return original(dispatcher, sig, *args)


def compile_stencil(original: Original, stencil: Any, *args: Any) -> Any:
    source = stencil.kernel_ir.func_id.func
    # The argument types follow five other parameters.
    with global_compiler_lock, compiling(naming.describe(source, args[5:]), source):
        return original(stencil, *args)


@contextmanager
def _compiling_loop(kernel: Any) -> Iterator[None]:
    body = contents.get(kernel.library).body or Function("numba.ufunc", role=INTERNAL)
    with global_compiler_lock, compiling(body, None, message("ufunc_loop")):
        yield


def compile_ufunc_loop(original: Original, cres: Any, signature: Any) -> Any:
    with _compiling_loop(cres):
        return original(cres, signature)


def compile_gufunc_loop(original: Original, wrapper: Any) -> Any:
    with _compiling_loop(wrapper.cres):
        return original(wrapper)


def in_phase(name: str) -> Original:
    def hook(original: Original, *args: Any) -> Any:
        with phase(name):
            return original(*args)

    return hook
