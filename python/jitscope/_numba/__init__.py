"""The Numba integration. Every use of Numba's internals is in this package.

Numba is never imported from here: a program may set NUMBA_* variables before it imports Numba.
"""

import sys

from jitscope import _active
from jitscope._errors import Error
from jitscope._import_hook import when_imported
from jitscope._numba import versions

_prepared = False
_failure = ""


def prepare() -> None:
    """See to it that Numba is hooked once it is imported. Raise Error if it could not be."""
    global _prepared
    if not _prepared:
        versions.check_installed()
        when_imported("numba", _install)
        _prepared = True
    if _failure:
        raise Error(_failure)


def collect_warnings() -> list[str]:
    """Say what a recording that starts now will not see."""
    if "numba" not in sys.modules:
        return []
    from jitscope._numba import unseen

    return unseen.collect_warnings()


def _install() -> None:
    global _failure
    try:
        versions.check_imported()
        from jitscope._numba import hooks

        hooks.install()
    except (Error, ImportError, OSError) as error:
        # This may be inside the program's own import statement, which must not fail.
        _failure = str(error)
        _active.warn(f"Numba code was not profiled: {error}")
