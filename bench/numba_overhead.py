"""What a probe costs in Numba, as ratios within one run.

    .venv/bin/python bench/numba_overhead.py

Each kernel is compiled twice, plain and under jitscope, and the two take turns.
"""

import ctypes
import re
import statistics
import time

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic

import jitscope

ROUNDS, CALLS, ELEMENTS = 41, 1_000_000, 20_000

clock_gettime = ctypes.CDLL(None).clock_gettime
clock_gettime.argtypes = [ctypes.c_int, ctypes.c_void_p]
MONOTONIC = time.CLOCK_MONOTONIC


@intrinsic
def keep(typing_context):
    """Cost nothing, but keep the optimiser from deleting the loop around it."""

    def generate(context, builder, signature, arguments):
        builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)

    return types.void(), generate


@intrinsic
def cycle_counter(typing_context):
    def generate(context, builder, signature, arguments):
        function_type = ir.FunctionType(ir.IntType(64), [])
        read = builder.module.declare_intrinsic("llvm.readcyclecounter", fnty=function_type)
        return builder.call(read, [])

    return types.int64(), generate


@njit
def read_cycle_counter_twice():
    total = 0
    for _ in range(CALLS):
        total += cycle_counter() - cycle_counter()
    return total


@njit
def read_monotonic_clock_twice():
    moment = np.empty(2, np.int64)
    for _ in range(CALLS):
        clock_gettime(MONOTONIC, moment.ctypes.data)
        clock_gettime(MONOTONIC, moment.ctypes.data)
    return moment[1]


def compile_kernels():
    """Return, by name, a kernel, its arguments and its number of iterations."""

    @njit
    def empty():
        keep()

    @njit
    def call_empty():
        for _ in range(CALLS):
            empty()

    @njit(fastmath=True)
    def dot(a, b):
        result = 0.0
        for i in range(a.size):
            result += a[i] * b[i]
        return result

    @njit(fastmath=True)
    def dot_rows(matrix, vector, out):
        for _ in range(CALLS // ELEMENTS):
            for i in range(matrix.shape[0]):
                out[i] = dot(matrix[i], vector)

    @njit
    def scale(x):
        return x * x + 1.0

    @njit
    def scale_all(values, out):
        for _ in range(CALLS // ELEMENTS):
            keep()
            for i in range(values.size):
                out[i] = scale(values[i])

    kernels = {
        "empty callee": (call_empty, ()),
        "dot product of 8": (dot_rows, (MATRIX, np.ones(8), OUT)),
        "skipped helper": (scale_all, (VALUES, OUT)),
    }
    for kernel, arguments in kernels.values():
        kernel(*arguments)
    return kernels


MATRIX, VALUES, OUT = np.ones((ELEMENTS, 8)), np.ones(ELEMENTS), np.empty(ELEMENTS)


def time_per_iteration(kernel, arguments=()):
    start = time.perf_counter_ns()
    kernel(*arguments)
    return (time.perf_counter_ns() - start) / CALLS


def count_vector_multiplies(kernel):
    return len(re.findall(r"fmul <\d+ x double>", kernel.inspect_llvm(kernel.signatures[0])))


def pin(kernel):
    """A profile would give a plain kernel probes too, so hold on to its present code."""
    [compiled] = kernel.overloads.values()
    return compiled.entry_point


def main():
    plain = compile_kernels()
    clocks = {"cycle counter": read_cycle_counter_twice, "monotonic": read_monotonic_clock_twice}
    for clock in clocks.values():
        clock()
    clocks = {name: pin(clock) for name, clock in clocks.items()}
    pinned = {name: (pin(kernel), arguments) for name, (kernel, arguments) in plain.items()}

    with jitscope.profile(include="*.empty") as profile:
        probed = compile_kernels()
        probed_code = {name: (pin(kernel), rest) for name, (kernel, rest) in probed.items()}
        rounds = [
            {
                **{name: time_per_iteration(clock) for name, clock in clocks.items()},
                **{("plain", name): time_per_iteration(*pinned[name]) for name in plain},
                **{("probed", name): time_per_iteration(*probed_code[name]) for name in probed},
            }
            for _ in range(ROUNDS)
        ]
    calls = {row["name"].rpartition(".")[2]: row["calls"] for row in profile.rows()}
    assert calls["empty"] == calls["dot"] == (ROUNDS + 1) * CALLS, calls
    assert calls["scale"] is None, calls

    def median(key):
        return statistics.median(times[key] for times in rounds)

    print(f"Nanoseconds per iteration, medians of {ROUNDS} rounds\n")
    for name in clocks:
        print(f"two clock reads, {name:<14} {median(name):6.2f}")
    cheapest = min(map(median, clocks))

    print(f"\n{'':<18} {'plain':>6} {'probed':>7} {'added':>6}  of the cheaper two clock reads")
    for name in plain:
        added = statistics.median(times["probed", name] - times["plain", name] for times in rounds)
        figures = f"{median(('plain', name)):6.2f} {median(('probed', name)):7.2f} {added:6.2f}"
        print(f"{name:<18} {figures}  {added / cheapest:.3f}")

    counts = [count_vector_multiplies(kernels["skipped helper"][0]) for kernels in (plain, probed)]
    print("\nVector multiplies around the skipped helper: {} plain, {} probed".format(*counts))


if __name__ == "__main__":
    main()
