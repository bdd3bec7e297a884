"""--lines and --coverage. Their hooks go in when either is first asked for."""

from jitscope._numba.hooks import Hook
from jitscope._numba.lines import counters, events, objects, sources, tables

HOOKS: dict[str, Hook] = {
    "core.dispatcher:Dispatcher.__init__": sources.note_dispatcher,
    "core.interpreter:Interpreter._dispatch": events.note_instruction,
    "core.interpreter:Interpreter.post_process": events.insert_events,
    "core.lowering:Lower.lower_inst": counters.lower_statement,
    "core.pylowering:PyLower.lower_inst": counters.lower_statement,
    "core.lowering:BaseLower.setup_function": tables.begin_function,
    "core.codegen:JITCodeLibrary.add_ir_module": tables.cover_ufunc_loops,
    "core.codegen:JITCodeLibrary._finalize_specific": objects.load_and_map,
}
