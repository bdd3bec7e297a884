"""A profiler for JIT-compiled code.

with jitscope.profile() as p:
    simulate()
print(p.report("tree"))

PYTEST_DONT_REWRITE: under "jitscope run", this is imported before pytest is.
"""

from jitscope._run.import_hook import when_imported as _when_imported

__all__ = ["Error", "Profile", "load", "now", "profile", "region", "start", "stop"]

# "jitscope run" needs none of the API, so that loads on first use.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from jitscope import llvmlite as llvmlite
    from jitscope._api import Profile, load, profile, start, stop
    from jitscope._ffi.errors import Error
    from jitscope._run.clock import now
    from jitscope._run.regions import region
else:

    def __getattr__(name: str) -> object:
        if name == "llvmlite":
            return __import__("jitscope.llvmlite", fromlist=["instrument"])
        if name not in __all__:
            raise AttributeError(f"module 'jitscope' has no attribute {name!r}")
        module = {"now": "_run.clock", "region": "_run.regions"}.get(name, "_api")
        value = globals()[name] = getattr(__import__(f"jitscope.{module}", fromlist=[name]), name)
        return value

    def __dir__() -> list[str]:
        return __all__


def load_ipython_extension(shell: object) -> None:
    """Called by %load_ext jitscope."""
    from jitscope._integrations import ipython

    ipython.register(shell)


def _teach_numba() -> None:
    from jitscope._hosts.numba import regions

    regions.install()


_when_imported("numba", _teach_numba)
