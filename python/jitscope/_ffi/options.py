"""The table of options in schema/Options.def."""

import itertools
from functools import cache
from typing import NamedTuple

from jitscope._ffi.declarations import find

# Option::Value and Option::Purpose in schema/Option.h.
FLAG, COUNT, SIZE, GLOBS = range(4)
PASS, RECORDING, PYTHON_RECORDING, PYTHON_CODE = range(4)


class Option(NamedTuple):
    name: str
    takes: int
    is_for: int
    help: str

    @property
    def keyword(self) -> str:
        return self.name.replace("-", "_")


@cache
def list_options() -> list[Option]:
    found = itertools.takewhile(bool, map(find("__jitscope_get_option"), itertools.count()))
    rows = (pointer.contents for pointer in found)
    return [Option(row.name.decode(), row.takes, row.is_for, row.help.decode()) for row in rows]
