"""Running a notebook's cells in IPython, under names by which a person can find them.

They run in this process, and not in a Jupyter kernel. A kernel's threads and messages would fill
the profile, and it would take over the program's input, output and signals.
"""

import os
import sys
from types import CodeType
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from jitscope._integrations.notebook.cells import Cell


class _Compiler(CachingCompiler):  # type: ignore[misc]
    #: The running cell's name, such as "model.ipynb, cell 3", and its code as plain Python.
    cell_name = ""
    cell_code = ""

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        if transformed_code == self.cell_code:
            return self.cell_name
        return str(super().get_code_name(raw_code, transformed_code, number))

    def format_code_name(self, name: str) -> None:
        """A traceback shows the name as it is, and not "In[3]"."""

    def __call__(self, source: Any, filename: str, *args: Any, **kwargs: Any) -> CodeType:
        # %time and %%time give their code these names, whichever cell it is in.
        if filename in ("<timed exec>", "<timed eval>"):
            filename = self.cell_name
        code: CodeType = super().__call__(source, filename, *args, **kwargs)
        return code


class _Shell(InteractiveShell):  # type: ignore[misc]
    cell_source = ""

    # "!command" then goes through subprocess, and is followed like any other child.
    system = InteractiveShell.system_raw

    def transform_cell(self, raw_cell: str) -> str:
        """A magic such as %%time comes back here with its part of the cell.

        That part keeps the line numbers which it has in the whole. If it is all that the cell
        holds, it becomes the text that reports and tracebacks show.
        """
        code: str = super().transform_cell(raw_cell)
        before, found, after = self.cell_source.rpartition(raw_cell.strip() or "\0")
        if not found:
            return code
        code = "\n" * before.count("\n") + code.lstrip("\n")
        if not after.strip() and (not before.strip() or before.lstrip().startswith("%%")):
            self.compile.cell_code = code
            self.compile.cache(code)
        return code

    def enable_gui(self, gui: str | None = None) -> None:
        """%matplotlib asks for an event loop, and nobody is here to use a window."""

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        if not isinstance(sys.exc_info()[1], SystemExit):
            super().showtraceback(*args, **kwargs)

    def _showtraceback(self, _type: object, _value: object, traceback: list[str]) -> None:
        print(self.InteractiveTB.stb2text(traceback), file=sys.stderr)


def make_shell() -> Any:
    # As in Jupyter, where plt.show() does not wait for a window to be closed.
    os.environ.setdefault("MPLBACKEND", "module://matplotlib_inline.backend_inline")
    config = Config()
    # The cells do not belong in the history of what the user has typed.
    config.HistoryManager.enabled = False
    shell = _Shell.instance(config=config, compiler_class=_Compiler, colors="nocolor")
    # IPython's own only ask a terminal or a kernel to close, and take no exit status.
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    return shell


def run_cells(shell: Any, notebook: str, cells: list[Cell]) -> None:
    for number, cell in enumerate(cells, 1):
        shell.cell_source = cell.source
        shell.compile.cell_name = name = f"{notebook}, cell {number}"
        result = shell.run_cell(cell.source, store_history=True)
        # So that it comes before what the next cell's commands print.
        sys.stdout.flush()
        error = result.error_before_exec or result.error_in_exec
        if isinstance(error, KeyboardInterrupt):
            # IPython has shown it. Python still has to end as it does after Ctrl-C.
            sys.excepthook = lambda *_: None
            raise error
        if result.success or cell.may_fail:
            continue
        if isinstance(error, SystemExit):
            raise error
        sys.exit(f"jitscope: {name} failed, so the notebook stops there")
