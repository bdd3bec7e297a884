"""Starts the profiler in the interpreter that "jitscope run" launches, then leaves no trace."""

import os
import sys


def _bootstrap() -> None:
    settings = {
        name.removeprefix("_JITSCOPE_"): os.environ.pop(name)
        for name in list(os.environ)
        if name.startswith("_JITSCOPE_")
    }
    sys.path.remove(settings["BOOTSTRAP"])
    del os.environ["PYTHONPATH"]
    if "PYTHONPATH" in settings:
        os.environ["PYTHONPATH"] = settings["PYTHONPATH"]

    del sys.modules["sitecustomize"]
    try:
        # The one that this file hid. If there is none, Python expects the ImportError.
        __import__("sitecustomize")
    finally:
        try:
            from jitscope._start import profile_program

            profile_program(settings)
        except Exception as error:
            # Python would report any exception from here, and then run the script unprofiled.
            print(f"jitscope: {error}", file=sys.stderr, flush=True)
            os._exit(2)


_bootstrap()
