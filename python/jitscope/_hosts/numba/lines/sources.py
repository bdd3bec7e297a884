"""The text of the user's functions, and the lines of it that run."""

import dis
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any
from weakref import WeakKeyDictionary

from jitscope._ffi import runtime
from jitscope._ffi.function import INTERNAL, Function, Source
from jitscope._ffi.messages import message
from jitscope._hosts.numba import naming
from jitscope._hosts.numba.lines import branches
from jitscope._hosts.numba.lines.text import find_text
from jitscope._hosts.numba.original import Original
from jitscope._run import active, settings

# Code objects compare equal across files, so keys also name the file.
_by_code: dict[tuple[str, CodeType], Source] = {}
#: For a closure or a comprehension, the function that holds it.
_owners: dict[tuple[str, CodeType], Source] = {}
_latest: dict[Function, Source] = {}
_generated: WeakKeyDictionary[FunctionType, Source] = WeakKeyDictionary()


def are_wanted() -> bool:
    return settings.uses_lines(active.chosen_options)


def note_dispatcher(original: Original, dispatcher: Any, *args: Any, **kwargs: Any) -> None:
    """Read the file while it still matches the code, and list a function that never runs."""
    original(dispatcher, *args, **kwargs)
    if are_wanted() and isinstance(dispatcher.py_func, FunctionType):
        read(dispatcher.py_func)


def note_generated(function: FunctionType, source: Source) -> None:
    """Its lines are to be those of another function, whose text the runtime has already."""
    _generated[function] = source


def find_generated(function: FunctionType) -> Source | None:
    return _generated.get(function)


def read(function: FunctionType) -> Source | None:
    """Return None for Numba's own functions, and for those generated from strings."""
    code = function.__code__
    described = naming.describe(function)
    if described.role == INTERNAL or described.file != code.co_filename:
        return None
    # Numba generates these, for array expressions among others, under the user's file name.
    if code.co_name.startswith("__numba_"):
        return None
    key = code.co_filename, code
    if key not in _by_code or _by_code[key].function != described:
        codes = list(_with_nested(code))
        lines = tuple(sorted({line for each in codes for line in find_lines(each).values()}))
        # Numba compiles inner functions under other names, and their text is their owner's.
        text = "" if key in _owners else find_text(function, lines)
        if text == "" and code.co_filename == "<string>":
            return None
        if text is None and are_wanted():
            active.warn(message("edited_after_import", described.name))
        last = max(lines, default=described.line)
        taken = {arc for each in codes for arc in find_branches(each, described.line).values()}
        countable = () if key in _owners else (*lines, *sorted(taken))
        source = Source(described, text or "", countable, last)
        _by_code[key] = _latest[described] = source
        for nested in codes[1:]:
            _owners.setdefault((code.co_filename, nested), source)
    source = _for_this_profile(_by_code[key])
    if are_wanted():
        runtime.add_source(source)
    return source


def _for_this_profile(source: Source) -> Source:
    """Lines that no code counts would read 0."""
    return source if settings.has(active.options, "coverage") else source._replace(lines=())


def find_owner(code: CodeType) -> Source | None:
    return _owners.get((code.co_filename, code))


def find_latest(function: Function) -> Source | None:
    source = _latest.get(function._replace(signature="", skipped=""))
    return source and _for_this_profile(source)


def find_lines(code: CodeType) -> dict[int, int]:
    """Return the line of each instruction that Python would trace, by its offset."""
    prologue = next((i.offset for i in dis.get_instructions(code) if i.opname == "RESUME"), -1)
    return {
        offset: line
        for start, end, line in code.co_lines()
        for offset in range(start, end, 2)
        if line and offset > prologue
    }


def find_branches(code: CodeType, first_line: int) -> dict[branches.Step, int]:
    """Return the branch that each such step takes, as Source.lines has it."""
    return {
        step: encoded
        for step, arc in branches.find_steps(code, find_lines(code)).items()
        if (encoded := branches.encode(arc, first_line))
    }


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)
