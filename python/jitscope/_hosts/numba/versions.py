"""Which Numba can be profiled."""

import os
import sys
from importlib.util import find_spec

from jitscope._ffi import bridge
from jitscope._ffi.errors import Error

_LLVM_BY_NUMBA = {f"0.{minor}": 20 if minor < 66 else 22 for minor in range(62, 69)}
ADVICE = "jitscope supports Numba 0.62 to 0.68: pip install 'numba==0.68.*'"


def check_installed() -> None:
    """Check the Numba that an import would find, if any, without importing it."""
    if "numba" in sys.modules:
        return
    spec = find_spec("numba")
    if spec and spec.origin and (version := _read_version(spec.origin)):
        _check_version(version)


def check_imported(numba: object) -> None:
    """Check the Numba in use, and choose the bridge for it."""
    _check_version(getattr(numba, "__version__", "of unknown version"))
    from llvmlite.binding import llvm_version_info

    # An older LLVM rejects a newer one's bitcode, though a small module may get through.
    if not bridge.has_llvm(llvm_version_info[0]):
        raise Error(f"jitscope has no bridge for llvmlite's LLVM {llvm_version_info[0]}. {ADVICE}")
    bridge.use_llvm(llvm_version_info[0])


def _check_version(version: str) -> None:
    major = _LLVM_BY_NUMBA.get(".".join(version.split(".")[:2]))
    if major is None:
        raise Error(f"Numba {version} is not supported. {ADVICE}")
    if not bridge.has_llvm(major):
        raise Error(
            f"Numba {version} uses LLVM {major}, and this jitscope was built without it. Use "
            "Numba 0.66 to 0.68, or install micromamba or conda and run utils/quickstart again"
        )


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
