"""The Numba integration. Every use of Numba's internals is in this package.

Numba is never imported from here: a program may set NUMBA_* variables before it imports Numba.
"""

import sys

from jitscope._ffi.errors import Error
from jitscope._hosts.numba import versions
from jitscope._run import active, settings, signals
from jitscope._run.import_hook import when_imported

_PYTENSOR_BACK_END = "pytensor.link.numba.dispatch.basic"

_prepared = False
_installed = False
_failure = ""


def prepare() -> None:
    """See to it that Numba is hooked once it is imported. Raise Error if it could not be."""
    global _prepared
    if not _prepared:
        versions.check_installed()
        when_imported("numba", _install)
        when_imported(_PYTENSOR_BACK_END, _install_for_pytensor)
        _prepared = True
    if _failure:
        raise Error(_failure)


def activate() -> None:
    """Bring in what was compiled before, and warn of what cannot be."""
    if _installed:
        from jitscope._hosts.numba import earlier, naming, unseen

        _follow_options()
        compiled = unseen.find_compiled()
        naming.note_earlier_overloads()
        unseen.declare_again(compiled)
        earlier.take_over(compiled)
        unseen.warn_of_the_rest(compiled)


def deactivate() -> None:
    """Undo what no session needs any more."""
    if _installed:
        from jitscope._hosts.numba import dispatch, earlier

        dispatch.update()
        earlier.give_back()


def _follow_options() -> None:
    from jitscope._hosts.numba import dispatch, hooks

    dispatch.update()
    if settings.uses_lines(active.chosen_options):
        hooks.install_for_lines()


@signals.held()
def _install() -> None:
    global _failure, _installed
    try:
        versions.check_imported(sys.modules["numba"])
        from jitscope._hosts.numba import hooks

        hooks.install()
        _installed = True
        _follow_options()
    except (Error, ImportError, OSError) as error:
        # This may be inside the program's own import statement, which must not fail.
        _failure = str(error)
        active.warn(f"Numba code was not profiled: {error}")


def _install_for_pytensor() -> None:
    if _installed:
        from jitscope._hosts.numba import pytensor_ops

        pytensor_ops.install(vars(sys.modules[_PYTENSOR_BACK_END]))
