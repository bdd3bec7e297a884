"""Reading a notebook's code."""

import json
from typing import Any, NamedTuple

from jitscope._ffi.errors import Error


class Cell(NamedTuple):
    source: str
    #: The notebook goes on if this cell raises an exception.
    may_fail: bool


def read(path: str) -> list[Cell]:
    """Return the cells to run. They are those to which Jupyter's "Run All" gives a number."""
    try:
        with open(path, "rb") as file:
            return _list_cells(json.load(file))
    except OSError as error:
        reason = str(error.strerror)
    except (ValueError, RecursionError) as error:
        reason = f"a notebook is JSON, and this is not ({error})"
    except (AttributeError, KeyError, TypeError):
        reason = "it is JSON, but does not have a notebook's list of cells"
    except Error as error:
        reason = str(error)
    raise Error(f"cannot run {path}: {reason}")


def _list_cells(notebook: Any) -> list[Cell]:
    _check_language(notebook.get("metadata", {}))
    # Up to version 3 of the format, cells are in worksheets, and their code is called "input".
    is_old = "worksheets" in notebook
    found = []
    for sheet in notebook["worksheets"] if is_old else [notebook]:
        if not isinstance(sheet["cells"], list):
            raise TypeError
        for cell in (each for each in sheet["cells"] if each["cell_type"] == "code"):
            source = _join(cell["input" if is_old else "source"])
            tags = cell.get("metadata", {}).get("tags", ())
            if source.strip() and "skip-execution" not in tags:
                found.append(Cell(source, may_fail="raises-exception" in tags))
    if not found:
        raise Error("it has no cell with code to run")
    return found


def _join(source: str | list[str]) -> str:
    return "".join(source).replace("\r\n", "\n")


def _check_language(metadata: Any) -> None:
    language = (
        metadata.get("kernelspec", {}).get("language")
        or metadata.get("language_info", {}).get("name")
        or metadata.get("language")
        or "python"
    )
    if "python" not in language.lower():
        raise Error(f"its language is {language}, and jitscope runs only Python notebooks")
