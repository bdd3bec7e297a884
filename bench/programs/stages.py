"""Mixes of Python, C, sleep and jitted code. Prints each stage's time by its own clock."""

import json
import sys
import time
from collections import Counter

import numpy as np
from numba import njit

VALUES = np.random.default_rng(0).random(20_000)


@njit
def kernel(n):
    x = 0.5
    for _ in range(n):
        x = 3.9 * x * (1 - x)
    return x


def parse(seconds):
    return sum(len(str(i)) for i in range(int(seconds * 1e7)))


def holding_gil(seconds):
    return sum(range(int(seconds * 1e8)))


def releasing_gil(seconds):
    for _ in range(int(seconds * 1e4) + 1):
        np.sort(VALUES)


def wait(seconds):
    time.sleep(seconds)


def long_calls(seconds):
    kernel(int(seconds * 3e8))


def hot_calls(seconds):
    for _ in range(int(seconds * 2e6)):
        kernel(100)


def main(slice_seconds):
    kernel(1)
    spent = Counter()
    end = time.perf_counter() + 12
    while time.perf_counter() < end:
        for stage in (parse, holding_gil, releasing_gil, wait, long_calls, hot_calls):
            start = time.perf_counter_ns()
            stage(slice_seconds)
            spent[stage.__name__] += time.perf_counter_ns() - start
    print(json.dumps(spent))


main(float(sys.argv[1]))
