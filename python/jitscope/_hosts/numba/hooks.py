"""The list of what jitscope replaces in Numba.

The hooks stay for the life of the process. Code compiled after profiling has stopped may still
link a probed callee, and must then be kept out of the user's cache.
"""

import functools
import importlib
import inspect
from typing import Any

from jitscope._ffi.errors import Error
from jitscope._ffi.messages import message
from jitscope._hosts.numba import (
    cache,
    causes,
    compilations,
    earlier,
    lines,
    linking,
    naming,
    owners,
    parallel,
    probes,
    slow_paths,
    threads,
)
from jitscope._hosts.numba.original import Hook
from jitscope._hosts.numba.regions import slots
from jitscope._hosts.numba.versions import ADVICE
from jitscope._run import active
from jitscope._run.import_hook import when_imported

# Each hook takes the function that it replaces, and then that function's arguments.
_HOOKS: dict[str, Hook] = {
    "core.dispatcher:Dispatcher.__init__": causes.note_definition,
    "np.ufunc.ufuncbuilder:UFuncDispatcher.__init__": causes.note_definition,
    "core.dispatcher:Dispatcher.add_overload": owners.note_overload,
    "core.dispatcher:Dispatcher.compile": earlier.compile_function,
    "core.dispatcher:Dispatcher.typeof_pyval": slow_paths.find_type,
    "core.dispatcher:Dispatcher.get_call_template": earlier.resolve_call,
    "core.dispatcher:Dispatcher.disable_compile": earlier.disable_compile,
    "core.dispatcher:Dispatcher._reset_overloads": earlier.reset_overloads,
    "core.typing.templates:_OverloadFunctionTemplate._get_jit_decorator": naming.note_overload,
    "stencils.stencil:StencilFunc._stencil_wrapper": compilations.compile_stencil,
    "core.dispatcher:LiftedLoop.compile": compilations.compile_lifted_loop,
    "core.dispatcher:LiftedWith.compile": compilations.compile_with_block,
    "np.ufunc.ufuncbuilder:UFuncDispatcher._compile_core": compilations.compile_ufunc,
    "np.ufunc.ufuncbuilder:_build_element_wise_ufunc_wrapper": compilations.compile_ufunc_loop,
    "np.ufunc.wrappers:_GufuncWrapper.build": compilations.compile_gufunc_loop,
    "core.codegen:JITCodeLibrary._optimize_functions": compilations.in_phase("optimise"),
    "core.codegen:JITCodeLibrary._finalize_specific": compilations.in_phase("codegen"),
    "core.lowering:BaseLower.setup_function": probes.note_lowered_function,
    "core.lowering:BaseLower.lower_function_body": slots.close_on_return,
    "core.dispatcher:Dispatcher.get_compile_result": probes.note_address_taken,
    "core.codegen:JITCodeLibrary._optimize_final_module": linking.only_for_cpu(
        probes.optimise_and_instrument
    ),
    "core.codegen:JITCodeLibrary._get_module_for_linking": linking.get_unlowered_module,
    "core.codegen:AOTCodeLibrary._optimize_final_module": linking.strip_and_optimise,
    "core.lowering:Lower._lower_call_RecursiveCall": linking.lower_recursive_call,
    "np.ufunc.parallel:build_gufunc_kernel": parallel.build_launcher,
    "core.compiler:Flags.get_mangle_string": linking.tag_symbols,
    "core.caching:Cache._load_overload": cache.load,
    "core.caching:Cache._save_overload": cache.save,
    "core.caching:Cache.flush": cache.flush,
}
# Numba puts off importing these until it needs them, as that is slow. None guards the cache.
_LATE_HOOKS: dict[str, Hook] = {
    "core.ccallback:CFunc.compile": compilations.compile_cfunc,
    "core.inline_closurecall:InlineWorker.inline_ir": probes.note_inlined_function,
    "parfors.parfor_lowering:_create_gufunc_for_parfor_body": parallel.note_loop_line,
}


def install() -> None:
    linking.link_runtime()
    _replace_all(_HOOKS)
    _replace_all(lines.ALWAYS)
    threads.install()
    when_imported(slow_paths.JITCLASSES, slow_paths.name_constructors)
    for path in _LATE_HOOKS:
        when_imported(f"numba.{path.partition(':')[0]}", functools.partial(_install_late, path))


@functools.cache
def install_for_lines() -> None:
    _replace_all(lines.HOOKS)


def _replace_all(hooks: dict[str, Hook]) -> None:
    # Find them all first: probes without the cache's hooks would poison the user's cache.
    targets = [(*_find(path), hook) for path, hook in hooks.items()]
    for owner, name, hook in targets:
        setattr(owner, name, _bind(hook, getattr(owner, name)))


def _install_late(path: str) -> None:
    try:
        _replace_all({path: _LATE_HOOKS[path]})
    except Error as error:
        active.warn(message("hook_missing", error))


def _find(path: str) -> tuple[object, str]:
    module, _, attributes = path.partition(":")
    *classes, name = attributes.split(".")
    try:
        owner = functools.reduce(getattr, classes, importlib.import_module(f"numba.{module}"))
        getattr(owner, name)
    except (ImportError, AttributeError):
        raise Error(f"this Numba has no numba.{module}.{attributes}. {ADVICE}") from None
    return owner, name


def _bind(hook: Hook, original: Hook) -> Hook:
    @functools.wraps(original)
    def replacement(*args: Any, **kwargs: Any) -> Any:
        if kwargs:
            # So that no hook depends on what Numba calls its parameters.
            bound = inspect.signature(original).bind(*args, **kwargs)
            args, kwargs = bound.args, bound.kwargs
        return hook(original, *args, **kwargs)

    return replacement
