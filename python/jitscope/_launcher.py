"""Hands the command line to the native program, and tells it which Python to run scripts with."""

import _signal  # type: ignore[import-not-found]  # signal itself would import enum: 5 ms.
import os
import sys

from jitscope._ffi.errors import Error
from jitscope._ffi.paths import find_command

_COMMANDS = ("run", "report", "export", "diff", "merge")


def main() -> None:
    _launch(sys.argv[1:], [sys.executable])


def main_as_module() -> None:
    arguments = sys.argv[1:]
    names_command = arguments and arguments[0] in _COMMANDS and not os.path.isfile(arguments[0])
    if not names_command and arguments != ["--version"]:
        arguments.insert(0, "run")
    if arguments[0] == "run" and (sys.flags.ignore_environment or sys.flags.no_site):
        _fail("Python's options -E, -I and -S would keep the profiler from starting")
    _launch(arguments, [sys.executable, *_interpreter_options()])


def _interpreter_options() -> list[str]:
    """Return what came before "-m jitscope", however that was spelled ("-um jitscope")."""
    options = sys.orig_argv[1 : len(sys.orig_argv) - len(sys.argv) + 1]
    if options[-1] == "jitscope":
        options.pop()
    flags = options.pop().partition("m")[0]
    return options if flags == "-" else [*options, flags]


def _launch(arguments: list[str], interpreter: list[str]) -> None:
    bootstrap = os.path.join(os.path.dirname(os.path.abspath(__file__)), "_bootstrap")
    if os.pathsep in bootstrap:
        _fail(f"cannot work from {bootstrap}, since PYTHONPATH cannot hold a '{os.pathsep}'")
    os.environ["_JITSCOPE_PYTHON"] = "\n".join(interpreter)
    os.environ["_JITSCOPE_BOOTSTRAP"] = bootstrap
    _undo_python_start_up()
    try:
        os.execv(find_command(), ["jitscope", *arguments])
    except (Error, OSError) as error:
        _fail(str(error))


def _undo_python_start_up() -> None:
    """What Python has changed about this process would pass to the user's program."""
    for ignored in (_signal.SIGPIPE, _signal.SIGXFSZ):
        _signal.signal(ignored, _signal.SIG_DFL)
    if os.environ.get("LC_CTYPE", "").endswith("UTF-8") and os.path.exists("/proc/self/environ"):
        with open("/proc/self/environ", "rb") as file:
            given = dict(entry.partition(b"=")[::2] for entry in file.read().split(b"\0"))
        del os.environ["LC_CTYPE"]
        if b"LC_CTYPE" in given:
            os.environb[b"LC_CTYPE"] = given[b"LC_CTYPE"]


def _fail(message: str) -> None:
    print(f"jitscope: {message}", file=sys.stderr)
    sys.exit(2)
