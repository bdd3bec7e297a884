"""Gives probes to functions that were compiled before profiling started.

Each is compiled again when it is first needed. That reads its globals again, and they may have
changed. So it is first compiled as it was before, and used only if that gives the original code.
"""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, starmap
from threading import get_ident
from typing import Any

from numba.core.caching import NullCache
from numba.core.compiler_lock import global_compiler_lock
from numba.core.dispatcher import Dispatcher

from jitscope._ffi import runtime
from jitscope._ffi.function import INTERNAL
from jitscope._ffi.messages import message
from jitscope._hosts.numba import causes, compilations, contents, fingerprint, naming
from jitscope._hosts.numba.original import Original
from jitscope._run import active, forks, settings, signals

Arguments = tuple[Any, ...]


@dataclass
class _Taken:
    dispatcher: Any
    #: All of its compile results at the start.
    originals: dict[Arguments, Any]
    #: The plain ones that have not been needed yet.
    pending: set[Arguments]


_taken: dict[int, _Taken] = {}
#: The threads that hold Numba's lock for the moment of a fork.
_forking: set[int] = set()
#: While a function is being checked: undoes the changes to dispatchers, which are by id.
_checking: tuple[ExitStack, set[int]] | None = None


def _before_fork() -> None:
    """A plain run would not be compiling now. A child that inherited the lock would hang."""
    if _taken:
        global_compiler_lock._lock.acquire()
        _forking.add(get_ident())


def _after_fork() -> None:
    with suppress(KeyError):
        _forking.remove(get_ident())
        global_compiler_lock._lock.release()


forks.register(before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork)


def can_take_over(candidate: Any) -> bool:
    return issubclass(type(candidate), Dispatcher)


def take_over(candidates: Iterable[Any]) -> None:
    with global_compiler_lock:
        for dispatcher in filter(can_take_over, candidates):
            source = dispatcher.py_func
            if id(dispatcher) in _taken:
                continue
            if naming.describe(source).role == INTERNAL and not naming.is_class_stub(source):
                continue
            originals = dict(dispatcher.overloads)
            plain = {
                key for key, result in originals.items() if is_lacking(contents.get(result.library))
            }
            if plain:
                _taken[id(dispatcher)] = _Taken(dispatcher, originals, plain)

        for taken in list(_taken.values()):
            if taken.dispatcher._can_compile:
                # Its next call then asks for a compilation.
                _refill_table(taken.dispatcher, leave_out=taken.pending)
        for taken in list(_taken.values()):
            if not taken.dispatcher._can_compile:
                _replace_all(taken.dispatcher)


def give_back() -> None:
    if not _taken:
        return
    with global_compiler_lock:
        # Another thread may have started a profile while this one waited for the lock.
        while _taken and not active.recordings:
            _, taken = _taken.popitem()
            taken.dispatcher.overloads.update(taken.originals)
            _refill_table(taken.dispatcher)


def is_lacking(known: contents.Contents) -> bool:
    """Whether code has no probes, or not the counters that this profile is after."""
    wants_counts = settings.has(active.options, "coverage")
    return known.options is None or (wants_counts and not settings.has(known.options, "coverage"))


def _refill_table(dispatcher: Any, leave_out: Iterable[Arguments] = ()) -> None:
    """Rebuild the table that calls from Python use. `overloads` keeps all of its entries."""
    entries = [
        ([argument._code for argument in key], result.entry_point, result.objectmode)
        for key, result in dispatcher.overloads.items()
        if key not in leave_out
    ]
    # No bytecode runs between these calls, so no other thread can find the table half filled.
    list(chain(starmap(dispatcher._clear, [()]), starmap(dispatcher._insert, entries)))


def _replace_all(dispatcher: Any) -> None:
    taken = _taken.get(id(dispatcher))
    while taken and taken.pending:
        _replace(taken, next(iter(taken.pending)))


@signals.held()
def _replace(taken: _Taken, arguments: Arguments) -> None:
    dispatcher, original = taken.dispatcher, taken.originals[arguments]
    taken.pending.remove(arguments)
    try:
        # Kept with the original, for later profiles.
        known = vars(original.library).setdefault("_jitscope_replacements", {})
        options = active.options
        if options not in known:
            # The whole of it must have these, even if another thread stops the profile now.
            with active.compiling_with(options):
                known[options] = _recompile(dispatcher, original)
        if replacement := known[options]:
            dispatcher.overloads[arguments] = replacement
            contents.get(replacement.library).declare()
        elif (function := naming.describe(dispatcher.py_func, arguments)).role != INTERNAL:
            runtime.declare(
                function._replace(skipped=message("compiled_earlier")), called_directly=True
            )
            active.warn(message("not_recompiled", function.name, function.signature))
    except BaseException:
        # Such as Ctrl-C. The next call tries again, or its calls would go unseen.
        taken.pending.add(arguments)
        raise
    finally:
        _refill_table(dispatcher, leave_out=taken.pending if dispatcher._can_compile else ())


def _recompile(dispatcher: Any, original: Any) -> Any:
    """Return the same function with probes, or None if it would not be the same."""
    arguments, declared = original.signature.args, original.signature.return_type
    source = dispatcher.py_func
    # Whether the return type was declared is not recorded anywhere.
    return_types = (None, declared) if dispatcher._can_compile else (declared, None)
    with (
        compilations.compiling(
            naming.describe(source, arguments), source, message("again_for_probes")
        ),
        compilations.without_cache(),
        # The program has seen them once.
        warnings.catch_warnings(),
    ):
        warnings.simplefilter("ignore")
        for return_type in return_types:
            try:
                with _as_before_and_detached(contents.get(original.library).options):
                    _detach(dispatcher)
                    check = _compile(dispatcher, arguments, return_type)
                signals.abandon_if_signalled()
                if fingerprint.is_same_code(check, original, source):
                    return _compile(dispatcher, arguments, return_type)
            except Exception:
                # A global may be gone. The original still works.
                continue
    return None


def _compile(dispatcher: Any, arguments: Arguments, return_type: Any) -> Any:
    with dispatcher._compiling_counter:
        return dispatcher._compiler._compile_core(arguments, return_type)


@contextmanager
def _as_before_and_detached(earlier_options: str | None) -> Iterator[None]:
    global _checking
    try:
        with active.compiling_with(earlier_options), ExitStack() as undo:
            _checking = undo, set()
            yield
    finally:
        _checking = None


def _detach(dispatcher: Any) -> None:
    """For the check, show a callee as it was at the start, and keep nothing that it compiles."""
    if _checking is None or id(dispatcher) in _checking[1]:
        return
    undo, detached = _checking
    detached.add(id(dispatcher))
    taken = _taken.get(id(dispatcher))
    scratch = dict(taken.originals if taken else dispatcher.overloads)
    state = vars(dispatcher)
    stand_ins = {
        "overloads": scratch,
        "_cache": NullCache(),
        "_cache_misses": state["_cache_misses"].copy(),
    }
    undo.callback(state.update, {name: state[name] for name in stand_ins})
    undo.callback(state.pop, "add_overload")
    state.update(
        stand_ins, add_overload=lambda new: scratch.update({tuple(new.signature.args): new})
    )


def compile_function(original: Original, dispatcher: Any, sig: Any) -> Any:
    # Numba comes here for every function that it needs, and is ready for an exception here.
    signals.abandon_if_signalled()
    for is_impatient in (True, False) if id(dispatcher) in _taken else ():
        # In this order, so that a handler runs after the lock has been released.
        with signals.held(is_impatient), global_compiler_lock:
            taken = _taken.get(id(dispatcher))
            arguments = compilations.parse_arguments(sig)
            if taken and not _checking and arguments is not None and arguments in taken.pending:
                _replace(taken, arguments)
            break
    return compilations.compile_function(original, dispatcher, sig)


def resolve_call(original: Original, dispatcher: Any, *args: Any) -> Any:
    """Jitted code is about to call this function."""
    with global_compiler_lock:
        is_internal = _checking and naming.describe(dispatcher.py_func).role == INTERNAL
        if _checking and (id(dispatcher) in _taken or not is_internal):
            _detach(dispatcher)
        elif not _checking and not dispatcher._can_compile:
            _replace_all(dispatcher)
        causes.note_use(dispatcher)
        return original(dispatcher, *args)


def disable_compile(original: Original, dispatcher: Any, *args: Any) -> Any:
    """After this, a signature that is missing from the table could not come back."""
    with global_compiler_lock:
        _replace_all(dispatcher)
        return original(dispatcher, *args)


def reset_overloads(original: Original, dispatcher: Any) -> None:
    """The program has called recompile(), so it wants neither the originals nor their values."""
    _taken.pop(id(dispatcher), None)
    original(dispatcher)
