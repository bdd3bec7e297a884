"""Lets llvmlite's two JITs link probed modules, and records how long they take to compile them."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from llvmlite import binding

from jitscope._ffi import runtime
from jitscope._ffi.function import MODULE, Function
from jitscope._run import active

# A module has this attribute until it is compiled. ORC's builder has a list of them.
_WAITING = "_jitscope_listed_as"


def expect(module: Any, listed_as: Function) -> None:
    setattr(module, _WAITING, listed_as)


@functools.cache
def install() -> None:
    for symbol, address in runtime.probe_symbols().items():
        binding.add_symbol(symbol, address)
    _wrap(binding.ExecutionEngine, "finalize_object", _take_all)
    _wrap(binding.ExecutionEngine, "get_function_address", _take_defining)
    _wrap(binding.TargetMachine, "emit_object", lambda _, module: _take([module]))
    _wrap(binding.JITLibraryBuilder, "add_ir", _prepare_builder)
    _wrap(binding.JITLibraryBuilder, "link", _take_from_builder)


def _wrap(owner: type, name: str, take: Callable[..., list[Function]]) -> None:
    """`take` gets the method's arguments, and says what the method is about to compile."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def recorded(*args: Any, **kwargs: Any) -> Any:
        compiled = []
        # The original gives the better error for wrong arguments.
        with suppress(TypeError):
            compiled = take(*args, **kwargs)
        if not compiled or not active.recordings:
            return original(*args, **kwargs)
        with _compiling(compiled):
            return original(*args, **kwargs)

    setattr(owner, name, recorded)


@contextmanager
def _compiling(modules: list[Function]) -> Iterator[None]:
    whole = modules[0] if len(modules) == 1 else Function(f"({len(modules)} modules)", role=MODULE)
    is_recorded, failure = runtime.begin_compilation(whole, "", "codegen"), ""
    try:
        yield
    except Exception as error:
        failure = type(error).__name__
        raise
    finally:
        if is_recorded:
            runtime.end_compilation(runtime.CACHE_OFF, "", failure)


def _take(modules: Any) -> list[Function]:
    return [vars(module).pop(_WAITING) for module in list(modules) if hasattr(module, _WAITING)]


def _take_all(engine: Any) -> list[Function]:
    return _take(engine._modules)


def _take_defining(engine: Any, name: str) -> list[Function]:
    for module in list(engine._modules):
        with suppress(NameError):
            if hasattr(module, _WAITING) and not module.get_function(name).is_declaration:
                return _take([module])
    return []


def _prepare_builder(builder: Any, llvmir: Any) -> list[Function]:
    """ORC does not look where add_symbol puts symbols. It also takes a module as text."""
    is_text = isinstance(llvmir, str) and '"jitscope-' in llvmir
    if is_text or hasattr(llvmir, _WAITING):
        for symbol, address in runtime.probe_symbols().items():
            builder.import_symbol(symbol, address)
        vars(builder).setdefault(_WAITING, []).append(getattr(llvmir, _WAITING, None))
    return []


def _take_from_builder(builder: Any, lljit: Any, library_name: Any) -> list[Function]:
    by_name = Function(str(library_name), role=MODULE)
    return [listed_as or by_name for listed_as in getattr(builder, _WAITING, ())]
