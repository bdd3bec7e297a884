"""Where "jitscope run" enters the program's interpreter, and those of its workers."""

from jitscope import _hosts
from jitscope._ffi.runtime import Outputs
from jitscope._run import program


def profile_program(given: dict[str, str]) -> None:
    """Take the variables that utils/cli/RunCommand.cpp has set, without their prefix."""
    _hosts.register_all()
    outputs = Outputs(given["OUTPUT"], given["SHOWN_OUTPUT"], given["PAGE"], bool(given["QUIET"]))
    program.profile_until_exit(outputs, given["OPTIONS"])


def profile_worker(path: str, options: str) -> None:
    _hosts.register_all()
    program.profile_worker(path, options)
