"""Whether two compilations gave the same code, with the same constants."""

import re
from typing import Any

_TOKEN = re.compile(r'(?P<data>\bc"[^"]*")|(?P<name>[%@](?:"[^"]*"|[-\w.$]+))|[#!]\d+')
_LABEL = re.compile(r'^(?:"[^"]*"|[-\w.$]+):')
# Messages that hold a number or address of this compilation's, and sums of pickles.
_BOOKKEEPING = re.compile(
    r'@"?\.const\.(missing Environment|<numba\.|__numba_|picklebuf\.|pickledata\.\S*\.sha1)'
    r"|@__jitscope_string"
)
# The same message, pickled; and an objmode block, which reads its globals as it runs.
_VOLATILE_PICKLE = re.compile(
    r"@\.const\.pickledata\..*(missing Environment: _ZN|numba\.core\.dispatcher.*Lifted)"
)


def is_same_code(first: Any, second: Any, source: Any) -> bool:
    """Take two compile results of the function `source`."""
    # Python code keeps its closure's values outside the IR, where they cannot be compared.
    if source.__closure__ and (first.objectmode or first.lifted):
        return False
    return bool(first.signature == second.signature) and (
        _normalise(first.library) == _normalise(second.library)
    )


def _normalise(library: Any) -> list[str]:
    module = library._get_module_for_linking()
    external = {f"@{function.name}" for function in module.functions if function.is_declaration}
    numbers: dict[str, int] = {}

    def replace(token: re.Match[str]) -> str:
        text = token.group()
        if token["data"] or text in external:
            return text
        return f"${numbers.setdefault(text, len(numbers))}" if token["name"] else ""

    lines = []
    for line in str(module).splitlines():
        if line.startswith("define"):
            numbers = {name: number for name, number in numbers.items() if name[0] == "@"}
        if _BOOKKEEPING.match(line) or _VOLATILE_PICKLE.match(line):
            continue
        if line.startswith((" ", "@", "define")):
            lines.append(_TOKEN.sub(replace, line))
        elif _LABEL.match(line):
            lines.append("block")
    return lines
