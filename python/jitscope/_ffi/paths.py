"""Where the native parts are installed."""

import os
import sys

from jitscope._ffi.errors import Error


def find_native(relative_path: str) -> str:
    # An editable install keeps the sources and the built files in two directories.
    for directory in sys.modules["jitscope"].__path__:
        path = os.path.join(directory, "_native", relative_path)
        if os.path.exists(path):
            return path
    raise Error(f"this installation of jitscope has no {relative_path}; install it again with pip")


def find_command() -> str:
    return find_native("bin/jitscope")
