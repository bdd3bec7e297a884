# ruff: noqa: F821 (lit provides `config` and `lit_config`)
import os
import shlex
import sys
from pathlib import Path

import lit.formats

tests = Path(__file__).parent
build = Path(config.build_dir)

config.name = "jitscope"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".test"]
config.excludes = ["Inputs", "python", "unit"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "test")
config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), config.llvm_tools_dir, os.environ["PATH"]]
)


def substitute(name, *words):
    config.substitutions.append((name, shlex.join(map(str, words))))


substitute("%opt", "opt", f"-load-pass-plugin={build}/lib/JitscopePlugin.so")
substitute("%lli", "lli", f"--dlopen={build}/lib/libjitscope_rt.so")
substitute("%execute", sys.executable, tests / "execution/Inputs/execute.py", build)
substitute("%calls", sys.executable, tests / "execution/Inputs/calls.py")
substitute("%ir", tests / "passes")

# IR can have the expected shape and still be wrong, so each shape test is also run.
for shape in (tests / "passes").glob("*.ll"):
    if not (tests / "execution" / f"{shape.stem}.test").exists():
        lit_config.fatal(f"{shape} has no twin in test/execution")
