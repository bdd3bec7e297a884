"""Runs Numba's own tests with and without jitscope, and prints those that end differently.

.venv/bin/python test/python/compare_numba_suite.py [--OPTION...] [MODULE...]
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

MODULES = """
    npyufunc.test_gufunc npyufunc.test_parallel_ufunc_issues npyufunc.test_ufuncbuilding
    test_cfunc test_closure test_event test_exceptions test_function_type test_generators
    test_ir_inlining test_jitmethod test_looplifting test_nested_calls test_object_mode
    test_optional test_parfors_caching test_recursion test_serialize test_jitclasses
    test_withlifting test_gil test_debuginfo test_extending_types
""".split()  # noqa: SIM905

RUNNER = """
import json, sys, unittest

class Result(unittest.TestResult):
    def startTest(self, test):
        outcomes[test.id()] = "passed"

outcomes, result = {}, Result()
if __name__ == "__main__":
    unittest.defaultTestLoader.loadTestsFromName("numba.tests." + sys.argv[1]).run(result)
    for outcome in ("errors", "failures", "skipped"):
        outcomes |= {test.id(): outcome for test, _ in getattr(result, outcome)}
    json.dump(outcomes, open("outcomes", "w"))
"""


def run(module, *launcher):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "runner.py").write_text(RUNNER)
        command = [sys.executable, *launcher, "runner.py", module]
        env = {**os.environ, "NUMBA_CACHE_DIR": folder} if "caching" not in module else None
        subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True)
        return json.loads(Path(folder, "outcomes").read_text())


def compare(module, *options):
    """Return how many tests passed in a plain run, and those whose outcomes differ."""
    plain, profiled = run(module), run(module, "-m", "jitscope", *options)
    differences = {
        test: (plain.get(test), profiled.get(test))
        for test in plain | profiled
        if plain.get(test) != profiled.get(test)
    }
    return list(plain.values()).count("passed"), differences


if __name__ == "__main__":
    flags = [argument for argument in sys.argv[1:] if argument.startswith("--")]
    for name in [argument for argument in sys.argv[1:] if argument not in flags] or MODULES:
        passed, different = compare(name, *flags)
        print(f"{name}: {passed} pass, {len(different)} differ", flush=True)
        for test, (before, after) in different.items():
            print(f"  {test}: {before} -> {after}", flush=True)
