"""Reads lines of "KERNEL ACTION", and prints nanoseconds and a result for each."""

import importlib
import sys
import time

import numba

MODULES = ("stochastic", "numerical", "combinatorial", "containers", "calling")
HOMES = {
    name: module for module in map(importlib.import_module, MODULES) for name in module.KERNELS
}


def measure(function, *arguments):
    start = time.perf_counter_ns()
    result = function(*arguments)
    return time.perf_counter_ns() - start, result


def run(name):
    return measure(*HOMES[name].KERNELS[name])


def compile_afresh(name):
    """Numba's own functions stay compiled, so all of the time goes to code that gets probes."""
    kernel, *arguments = importlib.reload(HOMES[name]).KERNELS[name]
    return measure(kernel.compile, tuple(map(numba.typeof, arguments)))[:1]


def estimate_overhead(name):
    import jitscope

    with jitscope.profile() as profile:
        run(name)
    return [profile.rows("summary")[0]["probe_overhead_ns"]]


if sys.argv[1:] == ["--list"]:
    print(*HOMES)
    sys.exit()
if sys.argv[1:]:
    # For a debugger that keeps the standard streams to itself.
    sys.stdin, sys.stdout = open(sys.argv[1]), open(sys.argv[2], "w")  # noqa: SIM115
ACTIONS = {"run": run, "compile": compile_afresh, "estimate": estimate_overhead}
for line in sys.stdin:
    name, action = line.split()
    print(*ACTIONS[action](name), flush=True)
