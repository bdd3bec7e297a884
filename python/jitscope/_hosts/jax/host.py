"""Switches the profiling of JAX on and off, and never imports JAX."""

import gc
import sys

from jitscope._ffi.messages import message
from jitscope._run import active, signals
from jitscope._run.hosts import Host
from jitscope._run.import_hook import when_imported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jitscope._hosts.jax.trace import Tracer


class _Jax(Host):
    name = "jax"

    def __init__(self) -> None:
        self._is_prepared = False
        self._tracer: Tracer | None = None

    def activate(self) -> None:
        if not self._is_prepared:
            self._is_prepared = True
            when_imported("jax", self._install)
        if self._tracer:
            self._tracer.update()

    def collect(self) -> None:
        if self._tracer:
            self._tracer.collect()

    def collect_if_alone(self) -> None:
        if self._tracer:
            self._tracer.collect_if_alone()

    def deactivate(self) -> None:
        if self._tracer:
            self._tracer.update()

    def list_names(self) -> set[str]:
        # JAX has no public name for the type that jax.jit returns.
        candidates = gc.get_objects() if self._tracer else ()
        jitted = [each for each in candidates if type(each).__name__ == "PjitFunction"]
        return {getattr(f, field, "") for f in jitted for field in ("__name__", "__qualname__")}

    @signals.held()
    def _install(self) -> None:
        try:
            from jitscope._hosts.jax import compilations, trace

            self._tracer = trace.Tracer()
            compilations.listen()
            self._tracer.update()
            active.note_host(self.name)
        except Exception as error:
            # This is inside the program's own import statement, which must not fail.
            version = getattr(sys.modules["jax"], "__version__", "")
            active.warn(message("jax_not_profiled", version, repr(error)))


host = _Jax()
