"""Loops that resemble a mistake, and that no finding's advice would make faster."""

import numpy as np
from cases import SIZE, case, doubles, integers, singles
from numba import njit


@case(doubles(), doubles())
@njit
def running_total(values, out):
    total = 0.0
    for i in range(len(values)):
        total += values[i]
        out[i] = total


@case(doubles())
@njit
def recurrence(values):
    level = 0.0
    for value in values:
        level = (0.9 * level + value) / value
    return level


@case(doubles(), integers(SIZE), doubles())
@njit
def looked_up(values, where, out):
    for i in range(len(out)):
        out[i] = values[where[i]]


@case(doubles(300, 300), doubles(300, 300))
@njit
def transpose(matrix, out):
    for i in range(matrix.shape[0]):
        for j in range(matrix.shape[1]):
            out[j, i] = matrix[i, j]


@case(singles(), doubles())
@njit
def widen(values, out):
    for i in range(len(values)):
        out[i] = values[i] * 0.1


@case(singles())
@njit(fastmath=True)
def careful_sum(values):
    total = 0.0
    for i in range(len(values)):
        total += values[i]
    return np.float32(total)


@case(integers(100))
@njit
def integer_sum(values):
    total = 0
    for i in range(len(values)):
        total += values[i]
    return total


@case(doubles(), doubles())
@njit
def every_fourth(values, out):
    some = values[::4]
    for i in range(len(some)):
        out[i] = some[i]


@case(doubles(), doubles())
@njit
def stencil(values, out):
    for i in range(1, len(values) - 1):
        out[i] = values[i - 1] + values[i + 1]


@case(doubles(2000, 4), doubles(2000))
@njit
def short_sums(rows, out):
    for i in range(len(rows)):
        total = 0.0
        for k in range(rows.shape[1]):
            total += rows[i, k]
        out[i] = total


@case(integers(100))
@njit
def histogram(keys):
    counts = np.zeros(100, np.int64)
    for key in keys:
        counts[key] += 1
    return counts


@case(doubles(200, 200))
@njit
def large_temporaries(matrix):
    for _ in range(3):
        matrix = matrix @ matrix / 300
    return matrix


@case(doubles(), doubles(), 1)
@njit
def lagged_recurrence(values, out, lag):
    for i in range(lag, len(out)):
        out[i] = 0.5 * out[i - lag] + values[i]


@case(singles(8, 1000), singles(2))
@njit
def cold_statement(rows, out):
    for i in range(len(rows)):
        out[0] = np.median(rows[i])
        out[1] = 1 - 0.3 * out[1] ** 2


@njit
def each_of(values):
    for i in range(len(values)):
        yield values[i]


@case(doubles())
@njit
def generated(values):
    total = 0.0
    for value in each_of(values):
        total += value
    return total
