"""Functions whose time is mostly not in their own code."""

import math

import numpy as np
from cases import SIZE, case, doubles, integers, singles
from numba import njit, objmode
from numba.typed import List


@case(doubles(100), doubles(100), doubles(100, 100))
@njit
def outer_waves(x, y, out):
    for i in range(len(x)):
        for j in range(len(y)):
            out[i, j] = x[i] * math.cos(y[j])  # finding: maths_library


@case(doubles(100), doubles(100), doubles(100, 100))
@njit
def outer_waves_mended(x, y, out):
    waves = np.cos(y)  # may find: maths_library
    for i in range(len(x)):
        for j in range(len(y)):
            out[i, j] = x[i] * waves[j]


@case(singles())
@njit
def logarithms(values):
    return np.log(values)  # finding: maths_library


@case(singles())
def logarithms_mended(values):
    return np.log(values)


@case(doubles())
@njit
def collect(values):
    kept = List()
    for value in values:
        kept.append(value)  # finding: containers
    return len(kept)


@case(doubles())
@njit
def collect_mended(values):
    kept, count = np.empty(len(values)), 0
    for i in range(len(values)):
        kept[count] = values[i]
        count += 1
    return len(kept[:count])


@case(integers(100))
@njit
def tally(keys):
    counts = {0: 0}
    for key in keys:
        counts[key] = counts.get(key, 0) + 1  # finding: containers
    return counts[0]


@case(integers(100))
@njit
def tally_mended(keys):
    counts = np.zeros(100, np.int64)
    for key in keys:
        counts[key] += 1
    return counts[0]


@case(doubles(500), doubles(500))
@njit
def rounded(values, out):
    for i in range(len(values)):
        with objmode(value="float64"):  # finding: object_mode
            value = np.around(values[i], 2)
        out[i] = value


@case(doubles(500), doubles(500))
@njit
def rounded_mended(values, out):
    with objmode(result="float64[::1]"):  # may find: object_mode
        result = np.around(values, 2)
    out[:] = result


@njit
def pick(first, second, i):
    if i < 0:
        raise IndexError("negative")
    return first if first[i] > 0 else second  # finding: refcounts


@case(doubles(), doubles())
@njit
def picked(first, second):
    count = 0
    for i in range(SIZE):  # may find: refcounts
        count += pick(first, second, i)[i] > 1.5  # may find: refcounts
    return count


@case(doubles(), doubles())
@njit
def picked_mended(first, second):
    count = 0
    for i in range(SIZE):
        count += (first[i] if first[i] > 0 else second[i]) > 1.5
    return count
