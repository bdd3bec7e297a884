"""Gives a module its probes."""

import os
from typing import Any

from llvmlite import binding

from jitscope._ffi import bridge
from jitscope._ffi.errors import Error
from jitscope._ffi.messages import message
from jitscope._hosts.llvmlite import engines
from jitscope._run import active, settings, signals, stacks


def instrument(module: binding.ModuleRef) -> binding.ModuleRef:
    """Return a copy of the module with probes, for MCJIT or ORC. Call this after optimisation.

    The options are those of the profile that is running, or else $JITSCOPE_OPTIONS.
    """
    if not isinstance(module, binding.ModuleRef):
        raise TypeError(
            f"instrument needs a ModuleRef, not {type(module).__name__}; "
            "llvmlite.binding.parse_assembly(str(module)) makes one"
        )
    major = binding.llvm_version_info[0]
    if not bridge.has_llvm(major):
        raise Error(
            f"this llvmlite uses LLVM {major}, and this jitscope was built without it. "
            "llvmlite 0.48 and later use LLVM 22"
        )
    bridge.use_llvm(major)
    with signals.held():
        engines.install()
        if "llvmlite" not in active.hosts_in_use:
            active.note_host("llvmlite")
        return stacks.count_as_own(lambda: _probe(module))


def _choose_options() -> str:
    if active.chosen_options is None:
        return os.environ.get("JITSCOPE_OPTIONS", "")
    if settings.uses_lines(active.chosen_options):
        active.warn(message("no_lines_for_llvmlite"))
    return settings.for_pass(settings.for_build(active.chosen_options))


def _probe(plain: Any) -> Any:
    with bridge.open_module() as module:
        module.set_options(_choose_options())
        module.read(plain.as_bitcode())
        name = module.probe_all(plain.name)
        probed = binding.parse_bitcode(module.write(), plain._context)
    probed.name = name
    engines.mark(probed)
    return probed
