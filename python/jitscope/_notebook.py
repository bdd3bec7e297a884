"""The program that "jitscope run notebook.ipynb" starts, as "python -m jitscope._notebook"."""

import os
import sys
from contextlib import suppress

from jitscope import _start
from jitscope._ffi.errors import Error
from jitscope._run.import_hook import when_imported


def _main() -> None:
    # No file of the user's may stand in for a module that IPython needs.
    if not getattr(sys.flags, "safe_path", False):
        del sys.path[0]
    del sys.argv[0]
    from jitscope._integrations.notebook import cells

    path = os.path.abspath(sys.argv[0])
    to_run = cells.read(sys.argv[0])
    try:
        from jitscope._integrations.notebook import shell
    except ImportError as error:
        raise Error(
            f"running a notebook needs IPython ({error}). "
            f"To install it: {sys.executable} -m pip install ipython"
        ) from None
    ipython = shell.make_shell()

    # As in Jupyter, a notebook finds its data and its modules in its own folder.
    os.chdir(os.path.dirname(path))
    sys.path.insert(0, "")
    # Only now, as starting IPython is no part of the user's work.
    _start.profile_notebook()
    when_imported("numba", lambda: _allow_caching(path))
    shell.run_cells(ipython, os.path.basename(path), to_run)


def _allow_caching(path: str) -> None:
    # A Numba with other internals must still import.
    with suppress(AttributeError, ImportError):
        from jitscope._hosts.numba import cell_cache

        cell_cache.allow(path)


try:
    _main()
except Error as refusal:
    print(f"jitscope: {refusal}", file=sys.stderr)
    sys.exit(2)
