"""Kernels whose helpers index typed containers."""

import numpy as np
from numba import njit, types
from numba.typed import Dict, List

random = np.random.default_rng(0)


@njit
def tally(counts, key):
    counts[key] = counts.get(key, 0) + 1


@njit
def count_pairs(symbols):
    counts = Dict.empty(types.int64, types.int64)
    for index in range(len(symbols) - 1):
        tally(counts, symbols[index] * 64 + symbols[index + 1])
    return len(counts)


@njit
def is_peak(samples, index):
    return samples[index - 1] < samples[index] > samples[index + 1]


@njit
def count_peaks(samples, passes):
    peaks = 0
    for _ in range(passes):
        for index in range(1, len(samples) - 1):
            peaks += is_peak(samples, index)
    return peaks


KERNELS = {
    "typed_dict": (count_pairs, random.integers(64, size=600_000)),
    "typed_list": (count_peaks, List(np.sin(np.arange(10_000) / 10)), 100),
}
