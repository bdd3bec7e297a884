"""The table of options in schema/Options.def."""

import itertools
from functools import cache
from typing import NamedTuple

from jitscope._ffi.declarations import find

# Option::Value and Option::Purpose in schema/Option.h.
FLAG, COUNT, SIZE, GLOBS, OFF_FLAG = range(5)
PASS, RECORDING, PYTHON_RECORDING, PYTHON_CODE, PYTHON_RUN = range(5)


class Option(NamedTuple):
    name: str
    takes: int
    is_for: int
    help: str

    @property
    def keyword(self) -> str:
        return self.name.removeprefix("no-").replace("-", "_")


@cache
def list_options() -> list[Option]:
    """Return those that jitscope.profile() takes."""
    found = itertools.takewhile(bool, map(find("__jitscope_get_option"), itertools.count()))
    rows = (pointer.contents for pointer in found if pointer.contents.is_for != PYTHON_RUN)
    return [Option(row.name.decode(), row.takes, row.is_for, row.help.decode()) for row in rows]
