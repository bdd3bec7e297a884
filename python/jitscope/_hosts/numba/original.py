"""The types of a hook, and of what it takes first: the function of Numba's that it replaces."""

from collections.abc import Callable
from typing import Any

Hook = Callable[..., Any]
Original = Callable[..., Any]
