"""Keeps profiled code in cache files of its own.

Numba's cache key knows nothing of probes. A plain run that loaded probed code would crash, and a
profiled run that loaded plain code would see nothing.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba.core.caching import IndexDataCacheFile
from numba.core.codegen import JITCPUCodegen

from jitscope._ffi import bridge, runtime
from jitscope._ffi.messages import message
from jitscope._hosts.numba import cache_reasons, compilations, contents, naming
from jitscope._hosts.numba.lines import explain, objects
from jitscope._hosts.numba.linking import variant_tag
from jitscope._hosts.numba.original import Original
from jitscope._run import active, signals


class _ProfiledFile:
    """Stands in for a cache's file, and stores each library's contents beside its code."""

    def __init__(self, cache: Any, options: str, known: contents.Contents | None = None) -> None:
        # Code is stale if the passes have changed, or if the path in its descriptors has.
        stamp = (
            cache._cache_file._source_stamp,
            bridge.build_stamp(),
            cache._py_func.__code__.co_filename,
        )
        # PyTensor gives equal graphs one cache entry, whatever their names.
        described = naming.describe(cache._py_func)
        generated_as = described.file if described.file.startswith("<pytensor") else ""
        tag = variant_tag(f"{options};{described.name}{generated_as}")
        name = f"{cache._impl.filename_base}.jitscope-{tag}"
        self._stamp = stamp
        self._file = IndexDataCacheFile(cache._cache_path, name, stamp)
        self.contents = known
        self.saved = False

    def load(self, key: Any) -> Any:
        self._key = key
        entry = self._file.load(key)
        # Two processes that save at once can leave the index pointing at the other's entry.
        if entry is None or entry[0] != (key, self._stamp):
            return None
        _, self.contents, data = entry
        return data

    def save(self, key: Any, data: Any) -> None:
        self._file.save(key, ((key, self._stamp), self.contents, data))
        self.saved = True

    def flush(self) -> None:
        self._file.flush()

    def explain_miss(self, cache: Any) -> str:
        return cache_reasons.explain_miss(cache, self._file, self._key)


class _NoFile:
    def save(self, key: Any, data: Any) -> None:
        """Discard the code."""


@contextmanager
def _redirected(cache: Any, file: object) -> Iterator[None]:
    plain, cache._cache_file = cache._cache_file, file
    try:
        yield
    finally:
        cache._cache_file = plain


@contextmanager
def _harmlessly() -> Iterator[list[str]]:
    """A plain run would not use our files, so nothing that goes wrong with them may fail this one.

    The list then holds the cause.
    """
    failure: list[str] = []
    with signals.held(), signals.without_write_signals():
        try:
            yield failure
        except Warning:
            # The program has made errors of Numba's warnings, and would get this one anyway.
            raise
        except Exception as error:
            failure.append(getattr(error, "strerror", None) or type(error).__name__)


def _library_of(data: Any) -> Any:
    """A cache holds compile results, or the bare libraries of gufunc loops."""
    return getattr(data, "library", data)


def _report(status: int, reason: str = "") -> None:
    if compilation := compilations.current():
        compilation.cache, compilation.cache_reason = status, reason


def load(original: Original, cache: Any, sig: Any, target_context: Any) -> Any:
    if compilations.avoids_cache():
        return None
    options = active.options
    is_for_cpu = isinstance(target_context.codegen(), JITCPUCodegen)
    if options is None or not cache._enabled or not is_for_cpu:
        return original(cache, sig, target_context)

    file = _ProfiledFile(cache, options)
    data = None
    with compilations.phase("cache_load"), _redirected(cache, file), _harmlessly() as failure:
        data = original(cache, sig, target_context)
    if data is not None and file.contents is not None:
        contents.attach(_library_of(data), file.contents)
        file.contents.declare()
        objects.map_brief_calls(_library_of(data))
        explain.explain_if_in_child(_library_of(data))
    if failure:
        # A damaged index would make every later save fail too.
        with _harmlessly():
            file.flush()
    reason = message("cache_unreadable", failure[0]) if failure else ""
    _report(runtime.CACHE_MISS if data is None else runtime.CACHE_HIT, reason)
    if data is None and not failure and (compilation := compilations.current()):
        with _harmlessly():
            compilation.why_missed = file.explain_miss(cache)
    return data


def save(original: Original, cache: Any, sig: Any, data: Any) -> None:
    if compilations.avoids_cache():
        return
    library = _library_of(data)
    if not cache._enabled or not isinstance(getattr(library, "codegen", None), JITCPUCodegen):
        original(cache, sig, data)
        return

    # A cfunc or a gufunc loop has not been linked yet, so its contents are not yet known.
    library._ensure_finalized()
    known = contents.get(library)
    if len(known.variants) != 1:
        # Numba still gets to warn of what it could not have cached.
        with _redirected(cache, _NoFile()), _harmlessly():
            original(cache, sig, data)
        _report(runtime.CACHE_UNCACHEABLE, message("links_unprofiled_code"))
        return

    [options] = known.variants
    if options is None:
        original(cache, sig, data)
        return
    file = _ProfiledFile(cache, options, known)
    with (
        compilations.phase("cache_save"),
        _redirected(cache, file),
        _harmlessly() as failure,
    ):
        original(cache, sig, data)
    if failure:
        _report(runtime.CACHE_MISS, message("cache_unwritable", failure[0]))
    elif not file.saved:
        reason = (
            message("uses_dynamic_globals")
            if library.has_dynamic_globals
            else message("uses_lifted_code")
        )
        _report(runtime.CACHE_UNCACHEABLE, reason)


def flush(original: Original, cache: Any) -> None:
    """The program asked for this, through recompile(), so the plain cache goes as it would have."""
    original(cache)
    if active.options is not None:
        with _harmlessly():
            _ProfiledFile(cache, active.options).flush()
