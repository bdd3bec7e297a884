"""Turns a region's with block into two plain calls, before Numba reads the bytecode.

Numba's own with blocks cannot hold a raise or have several exits, and a try around one does not
catch. Python has already put a call of __exit__ on each way out, so the region takes its place.
"""

import copy
import dis
import itertools
from typing import Any

from numba.core import ir, ir_utils

from jitscope._hosts.numba.original import Original
from jitscope._hosts.numba.regions.edges import Edge

_numbers = itertools.count()


def interpret(original: Original, interpreter: Any, bytecode: Any, loads: dict[int, int]) -> Any:
    plain = copy.copy(bytecode)
    plain.table = {offset: copy.copy(inst) for offset, inst in bytecode.table.items()}
    plain.co_consts = (*bytecode.co_consts, None)
    handlers = {start: _make_plain(plain, start) for start in loads}
    function_ir = original(interpreter, plain)
    for start, load in loads.items():
        number = next(_numbers)
        _replace_load(function_ir, load, Edge(number, opens=True))
        if handlers[start] in function_ir.blocks:
            _call_first(function_ir.blocks[handlers[start]], Edge(number, opens=False))
    function_ir._definitions = ir_utils.build_definitions(function_ir.blocks)
    return function_ir


def _set(inst: Any, opname: str, arg: int | None = None) -> None:
    inst.opcode, inst.opname, inst.arg = dis.opmap[opname], opname, arg


def _load_none(bytecode: Any, inst: Any) -> None:
    """This stands for the result of __enter__."""
    _set(inst, "LOAD_CONST", len(bytecode.co_consts) - 1)


def _make_plain(bytecode: Any, start: int) -> int | None:
    """Return the offset of the except clause that catches for this block, if any."""
    first = bytecode.table[start]
    if first.opname == "SETUP_WITH":
        return _drop_block(bytecode, first)
    if first.opname == "BEFORE_WITH":
        _load_none(bytecode, first)
        return _drop_handler(bytecode, first.next)

    # From the COPY before it to the call of __enter__.
    _set(bytecode.table[start - 2], "PUSH_NULL")
    inst = first
    while inst.opname != "CALL":
        _set(inst, "NOP")
        inst = bytecode.table[inst.next]
    _load_none(bytecode, inst)
    body = next(
        i.offset for i in bytecode.table.values() if i.offset > inst.offset and i.opname != "CACHE"
    )
    return _drop_handler(bytecode, body)


def _drop_handler(bytecode: Any, body: int) -> int | None:
    """Send the body's exceptions to where the block's own handler would raise them again."""

    def find(offset: int) -> Any:
        return next((e for e in bytecode.exception_entries if e.start <= offset < e.end), None)

    own = find(body).target
    clean_up = find(own).target
    outer = find(clean_up)
    entries: list[Any] = []
    for entry in bytecode.exception_entries:
        if entry.target in (own, clean_up):
            if outer is None:
                continue
            entry = outer._replace(start=entry.start, end=entry.end)
        entries.append(entry)
    bytecode.exception_entries = tuple(entries)
    return None if outer is None else int(outer.target)


def _drop_block(bytecode: Any, setup: Any) -> int | None:
    """Python 3.10 keeps a stack of blocks instead of a table."""
    handler = None
    seen = set()
    pending: list[tuple[int, tuple[Any, ...]]] = [(min(bytecode.table), ())]
    own_pops = []
    while pending:
        offset, blocks = pending.pop()
        if offset in seen or offset not in bytecode.table:
            continue
        seen.add(offset)
        inst = bytecode.table[offset]
        if inst is setup and blocks:
            handler = blocks[-1].get_jump_target()
        if inst.is_jump:
            pending.append((inst.get_jump_target(), blocks))
        if inst.opname in ("SETUP_WITH", "SETUP_FINALLY"):
            blocks = (*blocks, inst)
        elif inst.opname == "POP_BLOCK":
            own_pops += [inst] if blocks[-1] is setup else []
            blocks = blocks[:-1]
        if inst.opname not in _NEVER_GO_ON:
            pending.append((inst.next, blocks))
    _load_none(bytecode, setup)
    for inst in own_pops:
        _set(inst, "NOP")
    return handler


_NEVER_GO_ON = ("JUMP_ABSOLUTE", "JUMP_FORWARD", "RAISE_VARARGS", "RERAISE", "RETURN_VALUE")


def _replace_load(function_ir: Any, offset: int, edge: Edge) -> None:
    for block in function_ir.blocks.values():
        for statement in block.find_insts(ir.Assign):
            # Numba names temporaries for their instruction. In a try, one is the exception.
            is_its_own = statement.target.name.startswith(f"${offset}load_")
            if is_its_own and not isinstance(statement.value, ir.Const):
                statement.value = ir.Global("region", edge, statement.loc)


def _call_first(block: Any, edge: Edge) -> None:
    callee, result = (block.scope.redefine("$region", block.loc) for _ in range(2))
    block.body[:0] = [
        ir.Assign(ir.Global("region", edge, block.loc), callee, block.loc),
        ir.Assign(ir.Expr.call(callee, (), (), block.loc), result, block.loc),
    ]
