"""Lets cache=True work in the cells of a notebook that jitscope runs.

Numba refuses to cache a function whose file does not exist, unless the file has one of the names
that IPython and Jupyter give to cells. Ours have names that a person can read.
"""

import hashlib
import linecache
import os
from typing import Any

from numba.core import caching


def allow(notebook: str) -> None:
    """Take the notebook's absolute path."""
    # Its name begins with an underscore in older versions of Numba.
    base: Any = getattr(caching, "IPythonCacheLocator", None) or caching._IPythonCacheLocator

    class CellLocator(base):  # type: ignore[misc]
        def get_disambiguator(self) -> str:
            """All notebooks share one folder, and equal functions may use different constants."""
            cell = "".join(linecache.getlines(self._py_file))
            return hashlib.sha256(ascii((notebook, cell)).encode()).hexdigest()[:16]

        @classmethod
        def from_function(cls, function: Any, file: str) -> Any:
            if not file.startswith(f"{os.path.basename(notebook)}, cell "):
                return None
            locator = super().from_function(function, "<ipython-")
            if locator:
                locator._py_file = file
            return locator

    caching.CacheImpl._locator_classes.append(CellLocator)
