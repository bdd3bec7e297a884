"""Profiling a JIT that is built on llvmlite.

module = jitscope.llvmlite.instrument(module)    # after optimisation
engine.add_module(module)
"""

from jitscope._hosts.llvmlite.modules import instrument

__all__ = ["instrument"]
