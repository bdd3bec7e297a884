"""A caller that only adds up what a callee returns. The argument is the callee's steps."""

import sys

import numpy as np
from numba import njit


@njit
def count_bits(value):
    count = 0
    while value:
        count += value & 1
        value >>= 1
    return count


@njit
def add_up(values):
    total = 0
    for value in values:
        total += count_bits(value)
    return total


steps = int(sys.argv[1])
values = (1 << steps - 1) + np.arange(100_000) % 8
for _ in range(30_000 // steps):
    add_up(values)
