"""Our own events in XLA's trace, which tie it to our clock, threads, regions and compilations.

runtime/importers/xla reads them by these names.
"""

import re
import time
from typing import Any

from jax.profiler import TraceAnnotation

from jitscope._ffi import runtime


def mark_clock() -> None:
    # The first few are slow.
    for _ in range(20):
        with TraceAnnotation("jitscope.clock", stamp=time.monotonic_ns()):
            pass


def mark_position() -> None:
    thread, node, _ = runtime.locate()
    with TraceAnnotation("jitscope.position", thread=thread, node=node):
        pass


def open_phase(phase: str, jax_name: str) -> Any:
    mark = _mark_compilation(f"jitscope.phase.{phase}", jax_name)
    mark.__enter__()
    return mark


def mark_program(executable: Any, jax_name: str) -> None:
    """Give the number of what was compiled, for when no call is sure to lead to its runs."""
    serialised = executable.hlo_modules()[0].as_serialized_hlo_module_proto()
    program = runtime.read_program_id(serialised)
    with _mark_compilation("jitscope.program", jax_name, program_id=program):
        pass


def _mark_compilation(event: str, jax_name: str, **details: int) -> Any:
    thread, _, compilation = runtime.locate()
    # Calls and kernels go by JAX's name for the function, which may not be ours. This is the form
    # in which the runtime compares such names.
    module = "jit" + re.sub("[^A-Za-z0-9]", "", jax_name)
    return TraceAnnotation(
        event, thread=thread, compilation=compilation, compiled_as=module, **details
    )
