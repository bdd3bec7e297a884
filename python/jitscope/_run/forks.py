"""os.register_at_fork, without keeping a hook's module alive.

Python holds those hooks until late in its shutdown. With them it would hold all of Numba, and then
take a third longer to end.
"""

import os
from _weakref import ref
from collections.abc import Callable


def register(**hooks: Callable[[], None]) -> None:
    os.register_at_fork(**{when: _weaken(hook) for when, hook in hooks.items()})


def _weaken(hook: Callable[[], None]) -> Callable[[], None]:
    find = ref(hook)

    def call() -> None:
        if alive := find():
            alive()

    return call
