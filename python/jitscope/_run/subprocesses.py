"""Following a program into the Pythons that it starts through subprocess.

Such a child shares nothing with its parent but its environment. So it gets the variables that make
_bootstrap/sitecustomize.py run, and that file takes them out again. Any other program would see
them, so a child gets them only if its command line shows that it will run Python.
"""

import ctypes
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cache, wraps
from itertools import count, takewhile
from typing import Any

from jitscope._ffi.paths import find_native
from jitscope._run import children, command_lines
from jitscope._run.import_hook import when_imported
from jitscope._run.tracebacks import drop_frames

_Environment = dict[str, str]

#: Where Popen._execute_child has these arguments, after self. They have not moved since Python 3.2.
_ARGS, _EXECUTABLE, _CWD, _ENV, _SHELL = 0, 1, 5, 6, 9


def follow() -> None:
    when_imported("subprocess", _wrap_popen)


def _wrap_popen() -> None:
    """This private method is the one place where each argument has a known position."""
    popen = sys.modules["subprocess"].Popen
    original: Callable[..., None] = popen._execute_child

    @wraps(original)
    def execute_child(self: object, *arguments: Any, **keywords: Any) -> None:
        try:
            original(self, *_add_variables(arguments), **keywords)
        except BaseException as error:
            drop_frames(error)
            raise

    popen._execute_child = execute_child


def _add_variables(arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    try:
        args, executable, cwd, env, shell = (
            arguments[at] for at in (_ARGS, _EXECUTABLE, _CWD, _ENV, _SHELL)
        )
        # Popen reads these once more, and an iterator would be empty by then.
        if isinstance(args, Iterator) or not (follower := children.follower):
            return arguments
        words = [*map(os.fsdecode, [args] if isinstance(args, str | bytes | os.PathLike) else args)]
        if shell:
            words[:0] = ["sh", "-c"]
        elif executable:
            words[0] = os.fsdecode(executable)
        variables = _read_environment(env)
        search_path = os.get_exec_path(env)
        if search_path != os.get_exec_path(variables):
            # After os.putenv("PATH"), giving Popen an env would change which program it finds.
            return arguments
        place = command_lines.Place(search_path, os.fsdecode(cwd or ""))
        if command_lines.runs_python(words, place) and (folder := follower.get_folder()):
            _set_variables(variables, folder, follower.options)
            return (*arguments[:_ENV], variables, *arguments[_ENV + 1 :])
    except (AttributeError, LookupError, OSError, TypeError, ValueError):
        # If the arguments are at fault, Popen has its own words for that.
        pass
    return arguments


def _read_environment(given: Mapping[Any, Any] | None) -> _Environment:
    if given is not None:
        return {os.fsdecode(name): os.fsdecode(value) for name, value in given.items()}
    # A child inherits this. os.environ misses what os.putenv and C libraries have set.
    table = ctypes.POINTER(ctypes.c_char_p).in_dll(ctypes.pythonapi, "environ")
    entries = takewhile(lambda entry: entry is not None, (table[i] for i in count()))
    return dict(os.fsdecode(entry).partition("=")[::2] for entry in entries)


def _set_variables(variables: _Environment, folder: str, options: str) -> None:
    """utils/cli/Environment.cpp does the same for the program itself."""
    bootstrap, version = _describe_installation()
    if (original := variables.get("PYTHONPATH")) is not None:
        variables["_JITSCOPE_PYTHONPATH"] = original
    variables["PYTHONPATH"] = f"{bootstrap}:{original}" if original else bootstrap
    # The parent may be reading the child's standard error.
    quietly = ";".join(each for each in options.split(";") if each != "log-compilations")
    variables.update(
        _JITSCOPE_BOOTSTRAP=bootstrap,
        _JITSCOPE_CHILDREN=folder,
        _JITSCOPE_OPTIONS=quietly,
        _JITSCOPE_VERSION=version,
    )


@cache
def _describe_installation() -> tuple[str, str]:
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    with open(find_native("version"), "rb") as file:
        return os.path.join(package, "_bootstrap"), file.read().decode()
