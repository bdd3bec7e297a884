"""Reads the variables of the calls inside JAX that have led to this one."""

import sys
from collections.abc import Mapping
from types import FrameType
from typing import Any


def find_nearest(*functions: str, module: str = "jax.") -> Mapping[str, Any]:
    """Return the variables of the innermost call of one of these functions of JAX's."""
    frame: FrameType | None = sys._getframe()
    while frame:
        if frame.f_code.co_name in functions and str(frame.f_globals.get("__name__")).startswith(
            module
        ):
            return frame.f_locals
        frame = frame.f_back
    return {}
