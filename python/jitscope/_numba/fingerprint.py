"""Whether two compilations gave the same code."""

import re
from typing import Any

_NAME = re.compile(r'[%@](?:"[^"]*"|[-\w.$]+)')
_LABEL = re.compile(r'^(?:"[^"]*"|[-\w.$]+):.*')
_NOISE = re.compile(r"[#!]\d+")
# These hold the numbers that Numba gives each compilation, and no value of the user's.
_BOOKKEEPING = ("pickle", "NumbaEnv", " at 0x", "__numba_")


def is_same_code(first: Any, second: Any) -> bool:
    return _normalise(first) == _normalise(second)


def _normalise(library: Any) -> list[str]:
    module = library._get_module_for_linking()
    external = {f"@{function.name}" for function in module.functions if function.is_declaration}
    numbers: dict[str, int] = {}

    def rename(match: re.Match[str]) -> str:
        name = match.group()
        return name if name in external else f"${numbers.setdefault(name, len(numbers))}"

    lines = []
    for line in str(module).splitlines():
        if line.startswith("define"):
            numbers = {name: number for name, number in numbers.items() if name[0] == "@"}
        is_data = line.startswith("@") and not any(word in line for word in _BOOKKEEPING)
        if is_data or line.startswith((" ", "define")):
            lines.append(_NOISE.sub("", _NAME.sub(rename, line)))
        elif _LABEL.match(line):
            lines.append("block")
    return lines
