"""What jitscope knows about each of Numba's code libraries."""

from dataclasses import dataclass, field
from typing import Any

from jitscope._ffi import runtime
from jitscope._ffi.bridge import SMALL
from jitscope._ffi.function import Function, Source
from jitscope._run import active, settings

_ATTRIBUTE = "_jitscope_contents"


@dataclass
class Contents:
    """Describes a library with all that it links. It is cached along with the code."""

    #: The options under which its parts were compiled. None stands for "not while profiling".
    variants: set[str | None] = field(default_factory=set)
    has_probes: bool = False
    #: The user's function that it was made for, with the body's symbol.
    body: Function | None = None
    is_recursive: bool = False
    #: The body's size in instructions, if its Python shows that it takes a bounded time.
    size: int | None = None
    #: The options of its own code, rather than of what it links.
    options: str | None = None
    #: For a jitclass's stub, the symbol that Python calls.
    stub: str = ""
    #: For the stub that gets or sets a jitclass's attribute, which has no function to stand for.
    attribute: Function | None = None
    #: What else to probe in it.
    sites: list[Function] = field(default_factory=list)
    #: That body and its wrappers, if they have no probe.
    skipped: list[Function] = field(default_factory=list)
    #: Callees that it reaches without a wrapper, and that are skipped or may be.
    direct_callees: set[Function] = field(default_factory=set)
    #: Small callees that it counts. If it is small itself, its own callers have to do that.
    counted: set[Function] = field(default_factory=set)
    #: It calls a function of the user's that has a probe, and whose calls may be brief.
    has_probed_callees: bool = False
    #: The functions whose lines it holds.
    sources: set[Source] = field(default_factory=set)
    #: For --explain, the optimised IR that its machine code was made from.
    bitcode: bytes = b""

    def add_callee(
        self, callee: "Contents", through_wrapper: bool = False, is_counted: bool = False
    ) -> None:
        self.variants |= callee.variants
        self.sources |= callee.sources
        self.has_probes |= callee.has_probes
        self.direct_callees |= callee.direct_callees
        self.counted |= callee.counted
        self.has_probed_callees |= callee.has_probed_callees or bool(
            callee.body and not callee.skipped
        )
        if callee.is_small() and not is_counted:
            self.direct_callees |= callee.counted
        if through_wrapper:
            self.skipped += callee.skipped
        elif is_counted:
            self.counted.update(callee.skipped)
        else:
            self.direct_callees.update(callee.skipped)

    def is_small(self) -> bool:
        return any(site.skipped == SMALL for site in self.skipped)

    def declare(self) -> None:
        for function in (*self.skipped, *self.counted):
            runtime.declare(function, called_directly=False)
        for function in self.direct_callees:
            runtime.declare(function, called_directly=True)
        for source in self.sources if settings.uses_lines(active.chosen_options) else ():
            runtime.add_source(source)


def get(library: Any) -> Contents:
    """Return the contents of a finished library."""
    contents: Contents | None = getattr(library, _ATTRIBUTE, None)
    # Everything links the reference-counting runtime, which is the same in every variant.
    if library.name == "nrt" and not (contents and contents.body):
        return Contents()
    return contents or Contents(variants={None})


def list_linked(library: Any) -> list[Any]:
    """Return the libraries that it links, however indirectly. One from the cache lists none."""
    found: dict[int, Any] = {}
    pending = list(library._linking_libraries)
    while pending:
        callee = pending.pop()
        if id(callee) not in found:
            found[id(callee)] = callee
            pending += callee._linking_libraries
    return list(found.values())


def edit(library: Any) -> Contents:
    """Return the contents of a library that is being built."""
    contents: Contents = vars(library).setdefault(_ATTRIBUTE, Contents())
    return contents


def attach(library: Any, contents: Contents) -> None:
    setattr(library, _ATTRIBUTE, contents)
