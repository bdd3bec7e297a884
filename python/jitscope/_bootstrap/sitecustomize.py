"""Starts the profiler in an interpreter that jitscope has launched, then leaves no trace.

A program's children come through here too, and they may be any Python, with or without jitscope.
So this file keeps to what Python 2.7 can run, and has its types in comments.
"""

import os
import sys

_PREFIX = "_JITSCOPE_"


def _bootstrap():  # type: () -> None
    names = [name for name in os.environ if name.startswith(_PREFIX)]
    given = {name[len(_PREFIX) :]: os.environ.pop(name) for name in names}
    _leave_search_path(given.get("PYTHONPATH"))

    # Python 2 would empty this module as soon as nothing held it.
    _this_module = sys.modules.pop("sitecustomize")
    try:
        # The one that this file hid. If there is none, Python expects the ImportError.
        __import__("sitecustomize")
    finally:
        if "OUTPUT" in given:
            _start_program(given)
        elif "CHILDREN" in given:
            _start_child(given)


def _leave_search_path(original):  # type: (str | None) -> None
    """A shell script on the way here may have added to PYTHONPATH, and that has to stay."""
    here = os.path.dirname(__file__)
    entries = os.environ.get("PYTHONPATH", "").split(":")
    place = sys.path.index(here)
    del sys.path[place]
    sys.path_importer_cache.pop(here, None)
    if entries == [here] and original is None:
        del os.environ["PYTHONPATH"]
    elif original:
        os.environ["PYTHONPATH"] = ":".join(entry for entry in entries if entry != here)
    else:
        # "src:$PYTHONPATH" would have come out as "src:", whose empty entry is the current folder.
        os.environ["PYTHONPATH"] = ":".join("" if entry == here else entry for entry in entries)
        if len(entries) > 1 and os.getcwd() not in sys.path:
            sys.path.insert(place, os.getcwd())


def _start_program(given):  # type: (dict[str, str]) -> None
    try:
        from jitscope._start import profile_program

        profile_program(given)
    except Exception as error:
        # Python would report any exception from here, and then run the script unprofiled.
        sys.stderr.write("jitscope: " + str(error) + "\n")
        sys.stderr.flush()
        os._exit(2)


def _start_child(given):  # type: (dict[str, str]) -> None
    """A child must run, and say nothing of its own, whether or not it can be profiled."""
    try:
        if sys.version_info >= (3, 10) and _find_version() == given["VERSION"]:
            from jitscope._start import profile_child

            profile_child(given["CHILDREN"], given["OPTIONS"])
    except Exception:
        pass


def _find_version():  # type: () -> str | None
    """Return that of the jitscope that this Python has, without importing it."""
    specs = (each.find_spec("jitscope", None) for each in sys.meta_path)
    spec = next((each for each in specs if each), None)
    for folder in (spec and spec.submodule_search_locations) or ():
        path = os.path.join(folder, "_native", "version")
        if os.path.exists(path):
            with open(path, "rb") as file:
                return file.read().decode()
    return None


_bootstrap()
