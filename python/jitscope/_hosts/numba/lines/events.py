"""Marks in Numba's IR each point at which Python's tracing would report a line.

That is where the line changes, and after a jump backwards. Only the bytecode can tell, since
Numba's statements move, merge and vanish. The marks are statements that no pass touches.
Branches are marked in the same way, and a LineEvent then holds a branch in place of a line.
"""

import dis
import itertools
from collections import defaultdict
from typing import Any, NamedTuple

from numba.core import ir, typeinfer
from numba.core.bytecode import _FIXED_OFFSET

from jitscope._ffi.function import Source
from jitscope._hosts.numba.lines import sources
from jitscope._hosts.numba.lines.branches import EXITS, Step
from jitscope._hosts.numba.original import Original
from jitscope._run import active, settings

#: Stands for a start of the function.
START = 0


class LineEvent(ir.Stmt):  # type: ignore[misc]
    def __init__(self, source: Source, line: int, loc: Any) -> None:
        self.source = source
        self.line = line
        self.loc = loc

    def __str__(self) -> str:
        return f"count line {self.line}"

    def list_vars(self) -> list[Any]:
        return []


typeinfer.typeinfer_extensions[LineEvent] = lambda event, inferer: None


class _Instruction(NamedTuple):
    offset: int
    #: The offset of the instruction that follows it.
    end: int
    line: int | None
    #: Shared by the statements that it became, and by no others.
    loc: Any
    name: str
    #: Its offset in Python's own bytecode.
    python_offset: int

    def is_reported_after(self, previous: "_Instruction") -> bool:
        return bool(self.line) and (self.line != previous.line or self.offset <= previous.offset)

    def step_to(self, target: "_Instruction | None") -> Step:
        """None stands for leaving the function."""
        return Step(self.python_offset, target is None or target.offset != self.end)


def note_instruction(original: Original, interpreter: Any, instruction: Any, *args: Any) -> Any:
    vars(interpreter).setdefault("_jitscope_locs", {})[instruction.offset] = interpreter.loc
    return original(interpreter, instruction, *args)


def insert_events(original: Original, interpreter: Any, peepholes: Any, function_ir: Any) -> Any:
    function = interpreter.func_id.func
    owner = sources.find_owner(function.__code__)
    source = (owner or sources.read(function)) if sources.are_wanted() else None
    if source is None or not settings.has(active.options, "coverage"):
        return original(interpreter, peepholes, function_ir)

    code = _list_instructions(interpreter, sources.find_lines(function.__code__))
    bodies = {label: list(block.body) for label, block in function_ir.blocks.items()}
    # The peepholes match exact runs of statements, so they must go first.
    function_ir = original(interpreter, peepholes, function_ir)
    branches = sources.find_branches(function.__code__, source.function.line)
    marker = _Marker(source, function_ir, code, bodies, branches)
    if owner is None:
        marker.mark(min(code), 0, START)
    marker.mark_blocks()
    marker.mark_edges()
    return function_ir


def _find_python_offset(interpreter: Any, instruction: Any) -> int:
    """Numba either makes NOPs of the prefixes that widen an argument, or starts at the first."""
    offset: int = instruction.offset - _FIXED_OFFSET
    if instruction.opname not in ("NOP", "EXTENDED_ARG"):
        while interpreter.func_id.func.__code__.co_code[offset] == dis.EXTENDED_ARG:
            offset += 2
    return offset


def _list_instructions(interpreter: Any, lines: dict[int, int]) -> dict[int, list[_Instruction]]:
    """Return those of each block, including the ones that Numba has no use for."""
    code: dict[int, list[_Instruction]] = {label: [] for label in interpreter.blocks}
    block = None
    for each in interpreter.bytecode:
        block = code.get(each.offset, block)
        if block is not None:
            loc = interpreter._jitscope_locs.get(each.offset)
            own = _find_python_offset(interpreter, each)
            block.append(
                _Instruction(each.offset, each.next, lines.get(own), loc, each.opname, own)
            )
        # What follows may be dead code, which has no block.
        if each.is_jump or each.is_terminator or each.opname in ("RERAISE", "RETURN_CONST"):
            block = None
    return code


class _Marker:
    def __init__(
        self,
        source: Source,
        function_ir: Any,
        code: dict[int, list[_Instruction]],
        bodies: dict[int, list[Any]],
        branches: dict[Step, int],
    ) -> None:
        self._branches = branches
        self._source = source
        self._blocks = function_ir.blocks
        self._code = code
        self._homes = {id(s): block for block in self._blocks.values() for s in block.body}
        #: Each bytecode block's surviving statements, with the instruction that each came from.
        self._statements = {label: self._match(code[label], bodies[label]) for label in code}

    def _match(self, instructions: list[_Instruction], body: list[Any]) -> list[tuple[int, Any]]:
        positions = {id(each.loc): position for position, each in enumerate(instructions)}
        matched: list[tuple[int, Any]] = []
        position = len(instructions)
        # Backwards, since Numba also puts statements of its own at the top.
        for statement in reversed(body):
            position = min(position, positions.get(id(statement.loc), position))
            is_prologue = isinstance(getattr(statement, "value", None), ir.Arg)
            if id(statement) in self._homes and not is_prologue:
                matched.append((len(instructions) if not matched else position, statement))
        return matched[::-1]

    def mark(self, label: int, position: int, line: int | None) -> None:
        """Count the line before that instruction of the block."""
        following = next(s for origin, s in self._statements[label] if origin >= position)
        body = self._homes[id(following)].body
        index = next(index for index, statement in enumerate(body) if statement is following)
        body.insert(index, LineEvent(self._source, line or START, following.loc))

    def mark_blocks(self) -> None:
        for label, instructions in self._code.items():
            for position, (previous, each) in enumerate(itertools.pairwise(instructions), 1):
                for event in self._list_events(previous, each):
                    self.mark(label, position, event)
            last = instructions[-1]
            if last.name in EXITS and (branch := self._branches.get(last.step_to(None))):
                self.mark(label, len(instructions) - 1, branch)

    def _list_events(self, previous: _Instruction, each: _Instruction) -> list[int]:
        """Return the line and the branch to count when one instruction follows the other."""
        line = each.line if each.is_reported_after(previous) else None
        # A raise inside a try leads to the handler, and has counted its branch already.
        branch = None if previous.name in EXITS else self._branches.get(previous.step_to(each))
        return [event for event in (line, branch) if event]

    def mark_edges(self) -> None:
        ways_in: dict[int, dict[int, list[int]]] = defaultdict(dict)
        for label, instructions in self._code.items():
            for target in self._statements[label][-1][1].get_targets():
                if target in self._code:
                    first = self._code[target][0]
                    ways_in[target][label] = self._list_events(instructions[-1], first)

        for target, by_origin in ways_in.items():
            shared = set.intersection(*map(set, by_origin.values()))
            for event in sorted(shared):
                self.mark(target, 0, event)
            for label, events in by_origin.items():
                if own := [event for event in events if event not in shared]:
                    self._mark_edge(label, target, own)

    def _mark_edge(self, label: int, target: int, events: list[int]) -> None:
        jump = self._statements[label][-1][1]
        if not isinstance(jump, ir.Branch):
            for event in events:
                self.mark(label, len(self._code[label]), event)
            return
        between = ir.Block(self._blocks[target].scope, jump.loc)
        between.body = [LineEvent(self._source, event, jump.loc) for event in events]
        between.body.append(ir.Jump(target, jump.loc))
        new_label = max(self._blocks) + 1
        self._blocks[new_label] = between
        for arm in ("truebr", "falsebr"):
            if getattr(jump, arm) == target:
                setattr(jump, arm, new_label)
