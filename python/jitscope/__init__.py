"""A profiler for JIT-compiled code.

with jitscope.profile() as p:
    simulate()
print(p.report("tree"))
"""

__all__ = ["Error", "Profile", "load", "profile", "start", "stop"]

# "jitscope run" needs none of the API, so that loads on first use.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from jitscope._api import Profile, load, profile, start, stop
    from jitscope._errors import Error
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'jitscope' has no attribute {name!r}")
        from jitscope import _api

        return getattr(_api, name)

    def __dir__() -> list[str]:
        return __all__


def load_ipython_extension(shell: object) -> None:
    """Called by %load_ext jitscope."""
    from jitscope import _ipython

    _ipython.register(shell)
