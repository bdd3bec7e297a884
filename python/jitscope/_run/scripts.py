"""Refusing a file that is no program, before it can cost the user an earlier profile.

Python would try to run anything. It even succeeds with most JSON, which is one big expression.
"""

import os

from jitscope._ffi.errors import Error

#: Parsing takes some hundred times as much memory as the text.
_MOST_BYTES = 4 << 20


def check(path: str) -> None:
    """Take sys.argv[0], which is an option if Python was given no file."""
    if path in ("", "-", "-c", "-m"):
        return
    try:
        reason = _find_fault(path)
    except OSError as error:
        reason = str(error.strerror)
    if reason:
        raise Error(f"cannot run {path}: {reason}")


def _find_fault(path: str) -> str:
    os.stat(path)
    # What is read from a pipe would be lost to Python.
    if path.endswith((".py", ".pyw", ".pyc")) or not os.path.isfile(path):
        return ""
    with open(path, "rb") as file:
        start = file.read(4096)
        # The first four bytes of compiled Python end in a line break.
        if start.startswith(b"#!") or (start[2:4] == b"\r\n" and b"\0" in start[:8]):
            return ""
        if start.startswith(b'{"format":"jitscope"'):
            return f"it is a profile. To see it: jitscope report {path}"
        if b"\0" in start:
            return "" if _is_zipped_program(path) else "it is a binary file, and not a program"
        return _find_fault_in_text(start + file.read(_MOST_BYTES))


def _is_zipped_program(path: str) -> bool:
    import zipimport

    try:
        return zipimport.zipimporter(path).find_spec("__main__") is not None
    except ImportError:
        return False


def _find_fault_in_text(text: bytes) -> str:
    import ast
    import warnings

    if len(text) > _MOST_BYTES:
        return "it is too large for a script. If it is one, end its name with .py"
    try:
        # Python will give them itself.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(text)
    except SyntaxError as error:
        return f"it is not Python (line {error.lineno}: {error.msg})"
    except (MemoryError, RecursionError, ValueError):
        return "it is not Python"
    # A row of CSV is an expression, and "name: value" in YAML is an annotation.
    only_values = all(
        isinstance(each, ast.Expr) or (isinstance(each, ast.AnnAssign) and not each.value)
        for each in tree.body
    )
    if tree.body and only_values and not any(isinstance(n, ast.Call) for n in ast.walk(tree)):
        return "it holds data, and no Python statement that does anything"
    return ""
