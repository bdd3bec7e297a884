"""Finds a function's text in its file, which may have changed since it was imported."""

import ast
import functools
import linecache
import warnings
from collections.abc import Iterable
from types import FunctionType

from jitscope._run import signals

_Definition = ast.FunctionDef | ast.Lambda


@signals.held()
def find_text(function: FunctionType, lines_with_code: Iterable[int]) -> str | None:
    """Return nothing if there is no file, and None if the file no longer fits the code."""
    code = function.__code__
    linecache.checkcache(code.co_filename)
    lines = linecache.getlines(code.co_filename, function.__globals__)
    for node in _find_definitions("".join(lines)).get((code.co_name, code.co_firstlineno), ()):
        ends = ("lineno", "end_lineno")
        used = {getattr(part, end, None) for part in ast.walk(node) for end in ends}
        if used.issuperset(lines_with_code):
            return "".join(lines[code.co_firstlineno - 1 : node.end_lineno])
    return None if lines else ""


@functools.lru_cache(maxsize=8)
def _find_definitions(text: str) -> dict[tuple[str, int], list[_Definition]]:
    """By name and first line."""
    found: dict[tuple[str, int], list[_Definition]] = {}
    try:
        # The program has seen them once.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError):
        return found
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            first = (node.decorator_list[0] if node.decorator_list else node).lineno
            found.setdefault((node.name, first), []).append(node)
        elif isinstance(node, ast.Lambda):
            found.setdefault(("<lambda>", node.lineno), []).append(node)
    return found
