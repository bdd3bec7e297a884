"""Which Numba can be profiled."""

import os
import sys
from importlib.util import find_spec

from jitscope import _bridge
from jitscope._errors import Error

_SUPPORTED = ("0.66", "0.67", "0.68")
ADVICE = (
    f"jitscope supports Numba {_SUPPORTED[0]} to {_SUPPORTED[-1]}: "
    f"pip install 'numba=={_SUPPORTED[-1]}.*'"
)


def check_installed() -> None:
    """Check the Numba that an import would find, if any, without importing it."""
    if "numba" in sys.modules:
        return
    spec = find_spec("numba")
    if spec and spec.origin and (version := _read_version(spec.origin)):
        _check_version(version)


def check_imported() -> None:
    _check_version(getattr(sys.modules["numba"], "__version__", "of unknown version"))
    from llvmlite.binding import llvm_version_info

    # An older LLVM rejects a newer one's bitcode, though a small module may get through.
    if llvm_version_info[0] != _bridge.llvm_major():
        raise Error(
            f"this llvmlite has LLVM {llvm_version_info[0]}, not {_bridge.llvm_major()}. {ADVICE}"
        )


def _check_version(version: str) -> None:
    if ".".join(version.split(".")[:2]) not in _SUPPORTED:
        raise Error(f"Numba {version} is not supported. {ADVICE}")


def _read_version(init_file: str) -> str:
    # importlib.metadata would triple the start-up time, and may describe another copy.
    site = os.path.dirname(os.path.dirname(init_file))
    records = [
        name.removeprefix("numba-").removesuffix(".dist-info")
        for name in (os.listdir(site) if os.path.isdir(site) else [])
        if name.startswith("numba-") and name.endswith(".dist-info")
    ]
    if len(records) == 1:
        return records[0]

    import subprocess

    ask = "import sys; sys.path[0] = sys.argv[1]; import numba; print(numba.__version__)"
    answer = subprocess.run(
        [sys.executable, "-c", ask, site], stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    return answer.stdout.strip().rpartition("\n")[2]
