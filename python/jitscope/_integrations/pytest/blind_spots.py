"""What a profile's rows cannot say: which functions it cannot see, and which exist at all.

A budget needs both, or one for such a name would pass for ever. The profile's warnings name only
the first few functions, and their words are for people, so the names are kept here as data.
"""

import gc
import sys
from dataclasses import dataclass, field


@dataclass
class Unseen:
    """The code that was compiled before a profile started, and cannot be given probes."""

    #: Its functions, none of whose calls is counted.
    names: set[str] = field(default_factory=set)
    #: The functions that those call. They are counted only when something else calls them.
    callees: set[str] = field(default_factory=set)
    #: The profile's warnings that tell no more than these names and the profile's rows do.
    warnings: set[str] = field(default_factory=set)


#: That of the profile which started last.
latest = Unseen()


def list_jitted_names() -> set[str]:
    """Return the names of the functions that a profile could show, whether or not they have run."""
    names: set[str] = set()
    if "jitscope._hosts.numba.hooks" in sys.modules:
        from jitscope._hosts.numba import unseen

        names |= unseen.list_names()
    for candidate in gc.get_objects() if "jax" in sys.modules else ():
        # JAX has no public name for the type that jax.jit returns.
        if type(candidate).__name__ == "PjitFunction":
            names |= {getattr(candidate, field, "") for field in ("__name__", "__qualname__")}
    return names
