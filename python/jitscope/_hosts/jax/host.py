"""The JAX integration. Every use of JAX's internals is in this package, which never imports JAX."""

import sys

from jitscope._run import active, signals
from jitscope._run.import_hook import when_imported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jitscope._hosts.jax.trace import Tracer

_prepared = False
_tracer: "Tracer | None" = None


def prepare() -> None:
    global _prepared
    if not _prepared:
        _prepared = True
        when_imported("jax", _install)


def collect() -> None:
    """Bring the recordings up to date. Call it before one starts, and before a snapshot."""
    if _tracer:
        _tracer.collect()


def collect_if_alone() -> None:
    """For a program that is ending abruptly: reading the trace would let its other threads run."""
    if _tracer:
        _tracer.collect_if_alone()


def update() -> None:
    """Trace or stop tracing, as the recordings now need."""
    if _tracer:
        _tracer.update()


@signals.held()
def _install() -> None:
    global _tracer
    try:
        from jitscope._hosts.jax import compilations, trace

        _tracer = trace.Tracer()
        compilations.listen()
        _tracer.update()
    except Exception as error:
        # This is inside the program's own import statement, which must not fail.
        version = getattr(sys.modules["jax"], "__version__", "")
        active.warn(f"JAX {version} was not profiled: {error!r}")
