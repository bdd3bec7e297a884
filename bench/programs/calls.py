"""Calls that do nothing else. Reads lines of "WORKLOAD CALLS", and prints nanoseconds."""

import cProfile
import statistics
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from llvmlite import ir
from numba import njit, objmode, types
from numba.extending import intrinsic

PEER = sys.argv[1] if len(sys.argv) > 1 else None
DEPTH = 1000
SOURCES = TemporaryDirectory()
timer_totals = Counter()


@intrinsic
def keep(typing_context):
    """Cost nothing, but keep the optimiser from deleting the code around it."""

    def generate(context, builder, signature, arguments):
        builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)

    return types.void(), generate


def add_time(name, start):
    timer_totals[name] += time.perf_counter() - start


def with_objmode_timer(function):
    name = function.__name__

    @njit
    def timed():
        with objmode(start="float64"):
            start = time.perf_counter()
        function()
        with objmode():
            add_time(name, start)

    return timed


def define(name, source, **names):
    # Numba gives line tables, which the probes rely on, only to a function that has a file.
    path = Path(SOURCES.name, f"{name}.py")
    path.write_text(f"def {name}{source}\n")
    exec(compile(path.read_text(), path, "exec"), scope := {"__name__": __name__, **names})
    return njit(scope[name], nogil=PEER != "objmode")


@cache
def make_callee(name):
    function = define(name, "(): keep()", keep=keep)
    return with_objmode_timer(function) if PEER == "objmode" else function


@cache
def make_cycle(count):
    callees = {f"callee{index}": make_callee(f"callee{index}") for index in range(count)}
    body = "; ".join(f"{name}()" for name in callees)
    return define(
        f"cycle{count}", f"(calls):\n for _ in range(calls // {count}): {body}", **callees
    )


@njit
def descend(depth):
    if depth > 1:
        descend(depth - 1)
    keep()


@njit
def recurse(calls):
    for _ in range(calls // DEPTH):
        descend(DEPTH)


def call_from_python(calls):
    function = make_callee("from_python")
    for _ in range(calls):
        function()


def find_workload(name):
    if name.startswith("cycle"):
        return make_cycle(int(name.removeprefix("cycle")))
    return {"recursion": recurse, "python": call_from_python}.get(name) or make_cycle(1)


def measure(workload, calls):
    start = time.perf_counter_ns()
    if PEER == "cProfile":
        cProfile.Profile().runcall(workload, calls)
    else:
        workload(calls)
    return time.perf_counter_ns() - start


with ThreadPoolExecutor(1) as pool:
    for line in sys.stdin:
        name, calls = line.split()
        task = find_workload(name), int(calls)
        others = [pool.submit(measure, *task)] if name == "threads" else []
        print(statistics.mean([measure(*task), *(other.result() for other in others)]), flush=True)
