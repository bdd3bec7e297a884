"""Runs Numba's own tests with and without jitscope, and prints those that end differently.

.venv/bin/python test/python/compare_numba_suite.py [--OPTION...] [MODULE...]
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import jitscope

# How many of each module's functions must be seen to run: about nine tenths of those that are on
# Numba 0.68, since its tests change a little between versions. Any other module needs one.
LEAST_PROBED = {
    "npyufunc.test_gufunc": 26,
    "npyufunc.test_parallel_ufunc_issues": 2,
    "npyufunc.test_ufuncbuilding": 5,
    "test_cfunc": 6,
    "test_closure": 26,
    "test_event": 9,
    "test_exceptions": 16,
    "test_function_type": 96,
    "test_generators": 22,
    "test_ir_inlining": 70,
    "test_jitmethod": 2,
    "test_looplifting": 15,
    "test_nested_calls": 11,
    "test_object_mode": 11,
    "test_optional": 13,
    "test_parfors_caching": 4,
    "test_recursion": 16,
    "test_serialize": 10,
    "test_jitclasses": 220,
    "test_withlifting": 40,
    "test_gil": 5,
    "test_debuginfo": 6,
    "test_extending_types": 4,
}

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


class Comparison(NamedTuple):
    #: How many tests passed in the plain run.
    passed: int
    #: The plain and the profiled outcome of each test where they differ.
    differences: dict
    #: How many of the tests' functions were seen to run. With none, agreement shows nothing.
    probed: int


def run(module, *launcher):
    """Return each test's outcome, and the functions in the profile if there is one."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "runner.py").write_text(RUNNER)
        command = [sys.executable, *launcher, "runner.py", module]
        env = {**os.environ, "NUMBA_CACHE_DIR": folder} if "caching" not in module else None
        subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True)
        functions = jitscope.load(Path(folder, "profile.jitscope")).rows() if launcher else []
        return json.loads(Path(folder, "outcomes").read_text()), functions


def compare(module, *options):
    plain, _ = run(module)
    profiled, functions = run(module, "-m", "jitscope", *options)
    differences = {
        test: (plain.get(test), profiled.get(test))
        for test in plain | profiled
        if plain.get(test) != profiled.get(test)
    }
    probed = sum(row["calls_seen"] > 0 for row in functions)
    return Comparison(list(plain.values()).count("passed"), differences, probed)


def main(arguments):
    flags = [argument for argument in arguments if argument.startswith("--")]
    results, too_few = [], []
    for name in [argument for argument in arguments if argument not in flags] or LEAST_PROBED:
        passed, different, probed = result = compare(name, *flags)
        results.append(result)
        print(f"{name}: {passed} pass, {len(different)} differ, {probed} probed", flush=True)
        for test, (before, after) in different.items():
            print(f"  {test}: {before} -> {after}", flush=True)
        if probed < LEAST_PROBED.get(name, 1):
            too_few.append(name)
    print(
        f"in all: {sum(each.passed for each in results)} pass, "
        f"{sum(len(each.differences) for each in results)} differ, "
        f"{sum(each.probed for each in results)} probed"
    )
    if too_few:
        sys.exit(f"too few probed functions ran for this to show anything: {', '.join(too_few)}")


if __name__ == "__main__":
    main(sys.argv[1:])
