"""--lines and --coverage.

All profiled code gets line tables. The other hooks go in when either option is first asked for.
"""

from typing import Any

from jitscope._hosts.numba import compilations, targets
from jitscope._hosts.numba.lines import counters, events, objects, sources, tables
from jitscope._hosts.numba.original import Hook, Original

# The code of another target counts no lines, so listing them would say that they never ran.


def _note_dispatcher(original: Original, dispatcher: Any, *args: Any, **kwargs: Any) -> None:
    if targets.is_cpu_dispatcher(dispatcher):
        sources.note_dispatcher(original, dispatcher, *args, **kwargs)
    else:
        original(dispatcher, *args, **kwargs)


def _insert_events(original: Original, *args: Any) -> Any:
    if compilations.is_for_other_target():
        return original(*args)
    return events.insert_events(original, *args)


def _lower_statement(original: Original, lowering: Any, statement: Any) -> Any:
    # IR that was read for the CPU, such as a stencil's, may be lowered for another target.
    if isinstance(statement, events.LineEvent) and not targets.is_cpu_library(lowering.library):
        return None
    return counters.lower_statement(original, lowering, statement)


HOOKS: dict[str, Hook] = {
    "core.dispatcher:Dispatcher.__init__": _note_dispatcher,
    "core.interpreter:Interpreter._dispatch": events.note_instruction,
    "core.interpreter:Interpreter.post_process": _insert_events,
    "core.lowering:Lower.lower_inst": _lower_statement,
    "core.pylowering:PyLower.lower_inst": counters.lower_statement,
}
ALWAYS: dict[str, Hook] = {
    "core.lowering:BaseLower.setup_function": tables.begin_function,
    "core.codegen:JITCodeLibrary.add_ir_module": tables.cover_ufunc_loops,
    "core.codegen:JITCodeLibrary._finalize_specific": objects.load_and_map,
}
