"""Calls that do nothing else. Reads lines of "WORKLOAD CALLS", and prints nanoseconds."""

import cProfile
import sys
import threading
import time
from collections import Counter
from functools import cache

from llvmlite import ir
from numba import njit, objmode, types
from numba.extending import intrinsic

PEER = sys.argv[1] if len(sys.argv) > 1 else None
DEPTH = 1000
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
    exec(f"def {name}{source}", scope := {"__name__": __name__, **names})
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


def call_on_two_threads(calls):
    other = threading.Thread(target=make_cycle(1), args=(calls,))
    other.start()
    make_cycle(1)(calls)
    other.join()


def call_from_python(calls):
    function = make_callee("from_python")
    for _ in range(calls):
        function()


def find_workload(name):
    if name.startswith("cycle"):
        return make_cycle(int(name.removeprefix("cycle")))
    others = {"recursion": recurse, "threads": call_on_two_threads, "python": call_from_python}
    return make_cycle(1) if name == "empty" else others[name]


for line in sys.stdin:
    name, calls = line.split()
    workload = find_workload(name)
    start = time.perf_counter_ns()
    if PEER == "cProfile":
        cProfile.Profile().runcall(workload, int(calls))
    else:
        workload(int(calls))
    print(time.perf_counter_ns() - start, flush=True)
