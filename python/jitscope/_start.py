"""Where "jitscope run" enters the program's interpreter, and those of its children."""

import os
import sys

from jitscope import _hosts
from jitscope._ffi.runtime import Outputs
from jitscope._run import program, scripts

#: What profile_program was given, while a notebook's run is being prepared.
_for_notebook: dict[str, str] = {}


def profile_program(given: dict[str, str]) -> None:
    """Take the variables that utils/cli/RunCommand.cpp has set, without their prefix."""
    if "NOTEBOOK" in given:
        _for_notebook.update(given)
    else:
        scripts.check(sys.argv[0])
        # A command such as pytest is shown as it was typed, without its folder.
        own_folder = os.path.dirname(sys.executable) + os.sep
        _begin(given, [word.removeprefix(own_folder) for word in sys.orig_argv[1:]])


def profile_notebook() -> None:
    _begin(_for_notebook, sys.argv)


def _begin(given: dict[str, str], command: list[str]) -> None:
    _hosts.register_all()
    outputs = Outputs(given["OUTPUT"], given["SHOWN_OUTPUT"], given["PAGE"], bool(given["QUIET"]))
    program.profile_until_exit(outputs, given["OPTIONS"], " ".join(command))


def profile_worker(path: str, options: str) -> None:
    _hosts.register_all()
    program.profile_worker(path, options)


def profile_child(folder: str, options: str) -> None:
    _hosts.register_all()
    program.profile_child(folder, options)
