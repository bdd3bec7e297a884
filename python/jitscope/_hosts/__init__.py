"""What is particular to each JIT. Importing this must stay cheap: see numba/regions."""

#: Each of these modules has a `host`, which is a Host of _run/hosts.py.
_MODULES = (
    "jitscope._hosts.numba.host",
    "jitscope._hosts.jax.host",
)


def register_all() -> None:
    from jitscope._run import hosts

    hosts.registered[:] = [__import__(name, fromlist=["host"]).host for name in _MODULES]
