"""What a hook takes first: the function of Numba's that it replaces."""

from collections.abc import Callable
from typing import Any

Original = Callable[..., Any]
