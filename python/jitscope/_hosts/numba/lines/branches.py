"""Finds a function's branches in its bytecode.

An arc is a step from one line that Python's tracing reports to the next, or out of the function.
A branch is one of several arcs that a conditional jump chooses between:

    1  if a or b:     # Two jumps, but two branches: (1, 2) and (1, 3).
    2      x = 1
    3  return x

The arcs of an exception that passes through are not branches, as any line could have them.
"""

import dis
from types import CodeType
from typing import NamedTuple

#: In place of a line, for a return or a raise.
EXIT = 0

Arc = tuple[int, int]

EXITS = ("RETURN_VALUE", "RETURN_CONST", "RAISE_VARARGS")
_JUMPS = {*dis.hasjrel, *dis.hasjabs}


class Step(NamedTuple):
    """One way to go on from an instruction."""

    offset: int
    #: Whether it leads elsewhere than to the next instruction.
    jumps: bool


class _Flow:
    def __init__(self, code: CodeType, lines: dict[int, int]) -> None:
        self._lines = lines
        self._names: dict[int, str] = {}
        #: Where each instruction can lead, by whether it jumps to get there.
        self.successors: dict[int, dict[bool, int]] = {}
        instructions = list(dis.get_instructions(code))
        ends = [each.offset for each in instructions[1:]] + [len(code.co_code)]
        for each, end in zip(instructions, ends, strict=True):
            self._names[each.offset] = each.opname
            ways = self.successors[each.offset] = {}
            if each.opcode in _JUMPS and not each.opname.startswith("SETUP_"):
                ways[each.argval != end] = each.argval
            always_jumps = each.opname.startswith("JUMP_") and "_IF_" not in each.opname
            if not always_jumps and each.opname not in (*EXITS, "RERAISE"):
                ways[False] = end

    def get_arcs(self, offset: int) -> dict[Step, Arc]:
        """Return those of an instruction's steps that end its line."""
        line = self._lines.get(offset)
        if line is None:
            return {}
        if self._names[offset] in EXITS:
            return {Step(offset, jumps=True): (line, EXIT)}
        arcs = {}
        for jumps, target in self.successors[offset].items():
            stays_on_line = self._lines.get(target) == line and target > offset
            if not stays_on_line and (reached := self._find_next_line(target)) is not None:
                arcs[Step(offset, jumps)] = line, reached
        return arcs

    def _find_next_line(self, offset: int) -> int | None:
        """The compiler's own instructions have no line, as at the end of some loops."""
        for _ in self.successors:
            if offset in self._lines:
                return self._lines[offset]
            if self._names.get(offset) in EXITS:
                return EXIT
            if len(ways := self.successors.get(offset, {})) != 1:
                break
            [offset] = ways.values()
        return None

    def find_choices(self, jump: int) -> set[Arc]:
        """Return the arcs that can be the first after that instruction."""
        choices: set[Arc] = set()
        pending = {jump}
        # Steps within a line only go forwards, so this meets each instruction once.
        while pending:
            pending.remove(offset := min(pending))
            arcs = self.get_arcs(offset)
            choices.update(arcs.values())
            pending.update(
                target
                for target in self.successors[offset].values()
                if target > offset and self._lines.get(target) == self._lines.get(jump)
            )
        return choices


def find_steps(code: CodeType, lines: dict[int, int]) -> dict[Step, Arc]:
    """Return each step that takes a branch. `lines` has the line of each traced instruction."""
    flow = _Flow(code, lines)
    branches: set[Arc] = set()
    for offset, ways in flow.successors.items():
        if len(ways) > 1 and offset in lines and len(choices := flow.find_choices(offset)) > 1:
            branches |= choices
    return {
        step: arc
        for offset in flow.successors
        for step, arc in flow.get_arcs(offset).items()
        if arc in branches
    }


def encode(arc: Arc, first_line: int) -> int | None:
    """Return the JITSCOPE_BRANCH of lines.h, or None if the lines do not fit in one."""
    if any(line != EXIT and not 0 <= line - first_line < 2**15 - 1 for line in arc):
        return None
    origin, target = (line if line == EXIT else line - first_line + 1 for line in arc)
    return 1 << 31 | origin << 16 | target
