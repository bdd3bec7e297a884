"""Finds the regions in a function's bytecode. It uses nothing of Numba's, so any Numba will do."""

import dis
from contextlib import suppress
from types import FunctionType

from jitscope._hosts.numba.regions.opcodes import WITH_OPS
from jitscope._run.regions import region


def find_regions(function: FunctionType) -> dict[int, int]:
    """Return the offset that loads `region`, by the offset of the with block that it is for."""
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=False))
    regions: dict[int, int] = {}
    value: object = None
    load = None
    for inst in dis.get_instructions(function.__code__):
        if inst.opname == "LOAD_GLOBAL":
            value = function.__globals__.get(inst.argval)
        elif inst.opname == "LOAD_DEREF":
            value = None
            with suppress(KeyError, ValueError):
                value = cells[inst.argval].cell_contents
        elif inst.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, type(dis)):
            is_ours = value.__name__ == "jitscope"
            value = getattr(value, inst.argval, None) if is_ours else vars(value).get(inst.argval)
        elif inst.opname != "EXTENDED_ARG":
            value = None
        if value is region:
            load = inst.offset
        elif inst.opname in WITH_OPS and load is not None:
            # Numba puts an instruction of its own in front.
            regions[inst.offset + 2], load = load + 2, None
    return regions
