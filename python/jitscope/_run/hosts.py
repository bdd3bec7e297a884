"""What a session needs of a JIT. Each host in _hosts overrides the steps that it has work for."""

from typing import NamedTuple


class Unseen(NamedTuple):
    """The code that was compiled before a profile started, and cannot be given probes."""

    #: Its functions, none of whose calls is counted.
    names: frozenset[str] = frozenset()
    #: The functions that those call. They are counted only when something else calls them.
    callees: frozenset[str] = frozenset()


class Host:
    """A host must not import its JIT, which the program may want to configure first."""

    #: That of the JIT's package.
    name = ""
    #: That of the session which started last.
    unseen = Unseen()

    def prepare(self) -> None:
        """Before a session starts. Hook the JIT, now or at its import, or raise Error."""

    def activate(self) -> None:
        """After a session has started."""

    def collect(self) -> None:
        """Before a session starts, and before a snapshot: hand over what the JIT is holding."""

    def collect_if_alone(self) -> None:
        """The same, for a program that is ending abruptly. No other thread may get to run."""

    def deactivate(self) -> None:
        """After a session has stopped. Others may still be running."""

    def list_names(self) -> set[str]:
        """Return the names of the functions that a profile could show, run or not."""
        return set()


registered: list[Host] = []
