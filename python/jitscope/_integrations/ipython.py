"""%load_ext jitscope, and the %%jitscope cell magic."""

import argparse
import os
import shlex
from typing import Any

from IPython.core.error import UsageError
from IPython.core.magic_arguments import MagicArgumentParser
from IPython.display import display

from jitscope import _api
from jitscope._ffi import runtime
from jitscope._ffi.errors import Error
from jitscope._ffi.options import COUNT, FLAG, GLOBS, OFF_FLAG, SIZE, list_options
from jitscope._run import settings

_ARGUMENTS: dict[int, dict[str, Any]] = {
    FLAG: {"action": "store_true"},
    OFF_FLAG: {"action": "store_false"},
    COUNT: {"type": int, "metavar": "N"},
    SIZE: {"type": int, "metavar": "MIB"},
    GLOBS: {"action": "append", "metavar": "GLOB"},
}


def _make_parser() -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = MagicArgumentParser(
        prog="%%jitscope", description="Profile the cell. The options are those of the command."
    )
    parser.add_argument("--view", help="print this as text, instead of showing the page")
    parser.add_argument("-o", "--output", metavar="FILE", help="also save the profile")
    parser.add_argument("--as", dest="variable", metavar="NAME", help="keep it in this variable")
    for option in list_options():
        parser.add_argument(
            f"--{option.name}", dest=option.keyword, help=option.help, **_ARGUMENTS[option.takes]
        )
    return parser


def register(shell: Any) -> None:
    parser = _make_parser()

    def jitscope(line: str, cell: str) -> None:
        options = vars(parser.parse_args(shlex.split(line)))
        view, output, variable = (options.pop(name) for name in ("view", "output", "variable"))
        try:
            # A mistake in these should not cost a run of the cell.
            has_timeline = settings.uses_timeline(settings.join(options))
            _api.Profile(runtime.snapshot_nothing(has_timeline)).report(view or "summary")
            if output and not os.access(os.path.dirname(output) or ".", os.W_OK):
                raise Error(f"cannot write the profile to {output}")
            with _api.profile(**options) as profile:
                # Unlike exec, this shows the cell's value, and a traceback with its source.
                result = shell.run_cell(cell, store_history=False)
            if variable:
                shell.user_ns[variable] = profile
            if view:
                print(profile.report(view), end="")
            else:
                display(profile)
            if output:
                profile.save(output)
        except (Error, OSError) as error:
            raise UsageError(str(error)) from None
        if not result.success:
            raise _CellFailedError(result.error_before_exec or result.error_in_exec)

    jitscope.__doc__ = parser.format_help()
    shell.register_magic_function(jitscope, "cell")


class _CellFailedError(Exception):
    """Stops "run all", without showing the traceback a second time."""

    def _render_traceback_(self) -> list[str]:
        return []
