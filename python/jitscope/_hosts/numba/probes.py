"""Puts probes in the user's functions, after Numba has optimised them."""

from contextlib import suppress
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.generators import GeneratorDescriptor
from numba.core.itanium_mangler import prepend_namespace
from numba.core.types import RecursiveCall

from jitscope._ffi import bridge
from jitscope._ffi.errors import Error
from jitscope._ffi.function import ENTRY, INTERNAL, LOOP, Function
from jitscope._ffi.messages import message
from jitscope._hosts.numba import compilations, contents, helpers, linking, naming, sums
from jitscope._hosts.numba.original import Original
from jitscope._run import active, settings, signals

_CHEAP_SYMBOLS = ("NRT_incref", "NRT_decref")

# What short functions often call, and LLVM knows nothing of.
_LEAVES = (
    "NRT_MemInfo_call_dtor",
    "numba_get_np_random_state",
    "numba_get_py_random_state",
    "numba_rnd_shuffle",
    *("numba_list_append", "numba_list_base_ptr", "numba_list_getitem", "numba_list_length"),
    *("numba_list_setitem", "numba_list_size_address", "numba_list_delitem"),
    *("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "hypot"),
    *("exp", "expm1", "log", "log1p", "pow", "erf", "erfc", "numba_lgamma", "numba_gamma"),
)

# Numba's code calls PyGILState_Ensure through the last of these.
_GIL_TAKERS = ("PyEval_RestoreThread", "PyGILState_Ensure", "numba_gil_ensure")

# By the position of the size among their parameters.
_ALLOCATORS = {
    "NRT_Allocate": 0,
    "NRT_MemInfo_alloc": 0,
    "NRT_MemInfo_alloc_aligned": 0,
    "NRT_MemInfo_alloc_dtor": 0,
    "NRT_MemInfo_alloc_dtor_safe": 0,
    "NRT_MemInfo_alloc_safe": 0,
    "NRT_MemInfo_alloc_safe_aligned": 0,
    "NRT_MemInfo_alloc_safe_aligned_external": 0,
    "NRT_MemInfo_new_varsize": 0,
    "NRT_MemInfo_new_varsize_dtor": 0,
    "NRT_MemInfo_varsize_alloc": 1,
    "NRT_MemInfo_varsize_realloc": 1,
}


def note_lowered_function(original: Original, lowering: Any, fndesc: Any) -> None:
    original(lowering, fndesc)
    if not isinstance(lowering.library, JITCodeLibrary):
        return
    known = contents.edit(lowering.library)
    known.variants.add(active.options)
    known.options = active.options

    compilation = compilations.current()
    if active.options is None or compilation is None:
        return
    recursive_callees = _find_recursive_callees(fndesc)
    known.direct_callees |= compilation.inlined | recursive_callees
    lowered = lowering.func_ir.func_id.func
    if naming.is_class_stub(lowered):
        known.stub = fndesc.llvm_cpython_wrapper_name
        known.attribute = naming.describe_attribute(lowered, fndesc.argtypes)
    # Array expressions and parallel loops are lowered on the way, as functions of their own.
    if not compilation.is_of(lowered):
        return
    # As in Python, a generator is called once per resumption, and making it is not a call.
    if lowering.generator_info is None or isinstance(fndesc, GeneratorDescriptor):
        known.body = compilation.function._replace(symbol=fndesc.mangled_name)
        known.is_recursive = bool(recursive_callees)
        if fndesc.native:
            known.size = helpers.estimate_size(lowering.func_ir, fndesc.typemap, fndesc.calltypes)


def _find_recursive_callees(fndesc: Any) -> set[Function]:
    """These are still being compiled, so Numba calls them without linking their libraries."""
    return {
        naming.describe(callee.dispatcher_type.dispatcher.py_func, arguments)
        for callee in fndesc.typemap.values()
        if isinstance(callee, RecursiveCall)
        for arguments in callee._overloads
    }


def note_inlined_function(original: Original, *args: Any, **kwargs: Any) -> Any:
    _worker, _caller_ir, _block, _index, callee_ir, *_ = args
    compilation = compilations.current()
    inlined = naming.describe(callee_ir.func_id.func)
    if compilation and inlined.role != INTERNAL:
        compilation.inlined.add(inlined._replace(skipped=message("inlined_by_numba")))
    return original(*args, **kwargs)


def note_address_taken(original: Original, dispatcher: Any, sig: Any) -> Any:
    """A first-class function is called through its address, bypassing its wrappers."""
    result = original(dispatcher, sig)
    known = contents.get(result.library)
    if known.skipped:
        known.direct_callees.update(known.skipped, known.counted)
        known.skipped = []
        known.declare()
    return result


def optimise_and_instrument(original: Original, library: Any) -> None:
    options = active.options
    known = contents.edit(library)
    offered = [] if options is None else _find_probe_sites(library)
    # An @overload can put the user's code behind what looks like arithmetic.
    if any(c.body and not c.is_small() for c in map(contents.get, library._linking_libraries)):
        known.size = None

    def optimise() -> None:
        if known.body and known.is_recursive and options is not None:
            # If this fails, the attempt below will too, and will say why.
            with compilations.phase("instrument"), signals.held(), suppress(Error, RuntimeError):
                _probe_early(library, known.body, options)
        with compilations.phase("optimise"):
            original(library)

    def instrument(module: bridge.Module) -> None:
        _instrument(module, library, _keep_defined(library, offered), options or "")

    counted: set[str] = set()
    # Nothing judges the size of Numba's own functions, and one may belong in a vectorised loop.
    if options is not None and (known.body or ((offered or known.sources) and not known.stub)):
        counted = sums.Summing(library, optimise, instrument).optimise()
    else:
        optimise()

    known.variants.add(options)
    offered = _keep_defined(library, offered)
    for callee in map(contents.get, library._linking_libraries):
        known.add_callee(
            callee,
            through_wrapper=bool(known.stub and offered),
            is_counted=bool(callee.body and callee.body.symbol in counted),
        )

    if offered or known.has_probes or known.sources:
        with compilations.phase("instrument"), signals.held():
            try:
                known.skipped += _rewrite(library, offered, options or "")
            except (Error, RuntimeError) as error:
                # The module is as Numba left it, and any probes that it links still work.
                known.skipped += [
                    site._replace(skipped=message("instrumentation_failed")) for site in offered
                ]
                known.variants.add(None)
                active.warn(message("not_instrumented", library.name, error))
        known.has_probes = True
        linking.require_runtime_on_load(library)
    known.declare()


def _find_probe_sites(library: Any) -> list[Function]:
    """Return what this library itself defines for the user's functions."""
    known = contents.edit(library)
    callees = {contents.get(callee).body for callee in library._linking_libraries}
    kernels = [callee for callee in callees if callee]
    candidates = list(known.sites)
    if body := known.body:
        candidates += [
            body,
            body._replace(role=ENTRY, symbol=prepend_namespace(body.symbol, ns="cpython")),
            body._replace(role=ENTRY, symbol=f"cfunc.{body.symbol}"),
        ]
    elif known.stub and len(kernels) == 1:
        candidates.append(kernels[0]._replace(role=ENTRY, symbol=known.stub))
    elif known.attribute:
        candidates.append(known.attribute._replace(role=ENTRY, symbol=known.stub))
    elif not known.sites:
        candidates += [
            kernel._replace(role=LOOP, symbol=prefix + kernel.symbol)
            for kernel in kernels
            for prefix in ("__ufunc__.", "__gufunc__.")
        ]
    return _keep_defined(library, candidates)


def _keep_defined(library: Any, sites: list[Function]) -> list[Function]:
    return [site for site in sites if _defines(library, site.symbol)]


def _defines(library: Any, symbol: str) -> bool:
    try:
        return not library.get_function(symbol).is_declaration
    except NameError:
        return False


def _instrument(module: bridge.Module, library: Any, offered: list[Function], options: str) -> None:
    # Numba's exceptions are return codes, so no landing pads are needed.
    module.set_options(f"{settings.for_pass(options)};lines;no-pads")
    module.read(library._final_module.as_bitcode())
    for function in offered:
        module.describe(function)
        if function.always:
            module.set_attribute(function.symbol, "jitscope-probe", "always")
    if (known := contents.get(library)).body and known.size is not None:
        module.set_attribute(known.body.symbol, "jitscope-size", str(known.size))
    for symbol in _CHEAP_SYMBOLS:
        module.set_attribute(symbol, "jitscope-cheap")
    for symbol in _LEAVES:
        module.set_attribute(symbol, "jitscope-leaf")
    for symbol in _GIL_TAKERS:
        module.set_attribute(symbol, "jitscope-takes-gil")
    for symbol, position in _ALLOCATORS.items() if settings.has(options, "allocations") else ():
        module.set_attribute(symbol, "jitscope-allocator", str(position))
    module.instrument()


def _probe_early(library: Any, body: Function, options: str) -> None:
    """LLVM may inline a function into itself, and those calls would then go uncounted.

    Entry and exit probes do not hinder the function's own loops, but block counters would.
    """
    if settings.has(options, "blocks"):
        contents.edit(library).direct_callees.add(
            body._replace(skipped=message("inlined_in_itself"))
        )
        return
    with bridge.open_module() as module:
        _instrument(module, library, [body], options)
        linking.replace_module(library, module.write())


def _rewrite(library: Any, offered: list[Function], options: str) -> list[Function]:
    """Instrument and lower the library, and return the functions that the pass skipped."""
    with bridge.open_module() as module:
        _instrument(module, library, offered, options)
        module.settle_sums()
        decided = [site._replace(skipped=module.skip_reason(site.symbol)) for site in offered]
        unlowered = module.write()
        if contents.get(library).sources:
            contents.edit(library).bitcode = unlowered
        if module.lower():
            linking.replace_module(library, module.write())
            linking.keep_for_callers(library, unlowered)
        else:
            linking.replace_module(library, unlowered)
    if settings.has(options, "allocations"):
        linking.use_own_copies(library)
    return [function for function in decided if function.skipped]
