"""Has a library count its calls of small functions, where that leaves its code as it was.

passes/small says how. Here the library is optimised again until its counts do no harm.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from jitscope._ffi import bridge
from jitscope._ffi.errors import Error
from jitscope._hosts.numba import compilations, contents, linking
from jitscope._run import signals


class _Attempt(NamedTuple):
    counted: set[str]
    lost: set[str]
    doubtful: set[str]
    arithmetic: int


class Summing:
    def __init__(
        self,
        library: Any,
        optimise: Callable[[], None],
        instrument: Callable[[bridge.Module], None],
    ) -> None:
        """Both functions work on the library's present module."""
        self._library, self._optimise, self._instrument = library, optimise, instrument
        self._plain = library._final_module
        self._plain_is_optimised = False

    def optimise(self) -> set[str]:
        """Return the symbols of the small functions that the library now counts."""
        callees = map(contents.get, self._library._linking_libraries)
        wanted = {callee.body.symbol for callee in callees if callee.body and callee.is_small()}
        bitcode = self._plain.as_bitcode() if wanted else b""
        # The attempt to add probes will fail in the same way, and will say why.
        with suppress(Error, RuntimeError):
            while wanted and (attempt := self._try(bitcode, wanted)):
                if not (harmful := attempt.lost or self._find_harmful(attempt)):
                    return attempt.counted
                # A name from elsewhere would have the same attempt made for ever.
                wanted = wanted - harmful if harmful & wanted else set()
        self._use_plain()
        return set()

    def _try(self, bitcode: bytes, wanted: set[str]) -> _Attempt | None:
        with compilations.phase("instrument"), signals.held(), bridge.open_module() as module:
            module.read(bitcode)
            if not (counted := module.add_sums(wanted)):
                return None
            linking.replace_module(self._library, module.write())
        self._optimise()
        with compilations.phase("instrument"), signals.held(), bridge.open_module() as module:
            self._instrument(module)
            return _Attempt(counted, *module.settle_sums(), module.hash_arithmetic())

    def _find_harmful(self, attempt: _Attempt) -> set[str]:
        if not attempt.doubtful:
            return set()
        with_sums = self._library._final_module
        self._use_plain()
        self._library._final_module = with_sums
        with compilations.phase("instrument"), signals.held(), bridge.open_module() as module:
            module.read(self._plain.as_bitcode())
            return set() if module.hash_arithmetic() == attempt.arithmetic else attempt.doubtful

    def _use_plain(self) -> None:
        self._library._final_module = self._plain
        if not self._plain_is_optimised:
            self._optimise()
            self._plain, self._plain_is_optimised = self._library._final_module, True
