"""Hands the line tables of each object file to the runtime, with its address."""

from dataclasses import dataclass
from typing import Any

from numba.core.compiler_lock import global_compiler_lock

from jitscope._ffi import bridge, runtime
from jitscope._ffi.errors import Error
from jitscope._ffi.messages import message
from jitscope._hosts.numba import compilations, contents, targets
from jitscope._hosts.numba.lines import explain, perf
from jitscope._hosts.numba.original import Original
from jitscope._run import active, settings, signals


@dataclass
class _Object:
    library: Any
    machine_code: bytes
    #: The options that its tables were last handed over for, if they were.
    mapped_for: tuple[bool, ...] = ()


#: By the library's id. A later profile in this process may want lines that this one does not.
_objects: dict[int, _Object] = {}


def load_and_map(original: Original, library: Any) -> None:
    if active.options is None or not targets.is_cpu_library(library):
        original(library)
        return
    machine_code = _load(original, library)
    is_for_perf = settings.has(active.chosen_options, "perf")
    if machine_code and (is_for_perf or b".debug_line\0" in machine_code):
        loaded = _objects[id(library)] = _Object(library, machine_code)
        _map_if_asked(loaded)
    map_brief_calls(library)


def map_brief_calls(library: Any) -> None:
    """The program counter times those, which takes the tables of the caller and the callees."""
    if contents.get(library).has_probed_callees:
        for each in (library, *contents.list_linked(library)):
            if (loaded := _objects.get(id(each))) and not loaded.mapped_for:
                _map(loaded)


def map_earlier() -> None:
    with global_compiler_lock:
        for each in _objects.values():
            _map_if_asked(each)


def _map_if_asked(loaded: _Object) -> None:
    if settings.has(active.chosen_options, "lines"):
        _map(loaded)


def _map(loaded: _Object) -> None:
    wanted = tuple(settings.has(active.chosen_options, o) for o in ("lines", "explain", "perf"))
    _, is_explained, is_for_perf = wanted
    if loaded.mapped_for == wanted:
        return
    library, loaded.mapped_for = loaded.library, wanted
    with compilations.phase("instrument"), signals.held():
        try:
            for section in bridge.read_lines(loaded.machine_code):
                # A library from the cache has yet to list its symbols, so ask the engine.
                address = library._codegen._engine.get_function_address(section.symbol)
                runtime.add_code(section.code, address, is_explained)
                if is_explained:
                    explain.remember(library, loaded.machine_code, section, address)
                if is_for_perf:
                    perf.add_functions(library, section, address)
        except (Error, OSError) as error:
            active.warn(message("no_lines", library.name, error))


def _load(original: Original, library: Any) -> bytes | None:
    """Return the object file, which Numba keeps only for a library that it may cache."""
    is_cacheable = library._object_caching_enabled
    if not is_cacheable:
        library.enable_object_caching()
    try:
        cached: bytes | None = library._compiled_object
        original(library)
        return cached or library._compiled_object
    finally:
        if not is_cacheable:
            library._object_caching_enabled, library._compiled_object = False, None
