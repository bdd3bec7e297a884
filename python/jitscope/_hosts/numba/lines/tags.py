"""Finds the calls whose kind of work only the unoptimised IR shows. See schema/Tag.h."""

from typing import Any

from llvmlite import ir

#: Tag{Work::Containers, Tag::FromFrontEnd}, as a discriminator.
CONTAINERS = 0xFFFFFA

_REFCOUNTS = ("NRT_incref", "NRT_decref")
_TYPED_CONTAINERS = "_ZN5numba5typed"


def _calls(instruction: Any, prefixes: str | tuple[str, ...]) -> bool:
    callee = instruction.callee if instruction.opname == "call" else None
    return isinstance(callee, ir.Function) and bool(callee.name.startswith(prefixes))


def give_lines_to_refcounts(code: list[Any]) -> None:
    """Numba gives them none, so that a debugger does not stop at them."""
    latest = None
    for instruction in code:
        if latest and _calls(instruction, _REFCOUNTS):
            instruction.metadata.setdefault("dbg", latest)
        latest = instruction.metadata.get("dbg", latest)


def find_container_calls(code: list[Any]) -> list[Any]:
    """Return the calls of containers' methods, and those that count references for them."""
    methods = [each for each in code if _calls(each, _TYPED_CONTAINERS)]
    lines = {id(each.metadata.get("dbg")) for each in methods}
    return methods + [
        each
        for each in code
        if _calls(each, _REFCOUNTS)
        and id(each.metadata.get("dbg")) in lines
        and _is_of_container(each.args[0])
    ]


def _is_of_container(reference: Any) -> bool:
    """A container is a pair of a reference and its data. An array has more fields."""
    return isinstance(reference, ir.ExtractValue) and len(reference.aggregate.type.elements) == 2
