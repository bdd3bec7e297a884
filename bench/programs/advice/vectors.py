"""Mistakes that keep a loop from good vector code."""

import math

import numpy as np
from cases import case, doubles, singles
from numba import njit, prange


@case(doubles(), doubles())
@njit
def dot(a, b):
    total = 0.0
    for x, y in zip(a, b):  # finding: unknown_layout  # noqa: B905
        total = x * y + total  # finding: reduction_order
    return total


@case(doubles(), doubles())
@njit(fastmath=True)
def dot_mended(a, b):
    total = 0.0
    for i in range(len(a)):
        total = a[i] * b[i] + total
    return total


@case(doubles(16, 1000), doubles(1000), doubles(16))
@njit
def residual(matrix, vector, out):
    for row in range(matrix.shape[0]):
        left, column = out[row], 0
        while column < len(vector):
            left -= matrix[row, column] * vector[column]  # finding: reduction_order
            column += 1
        out[row] = left % 1


@case(doubles(16, 1000), doubles(1000), doubles(16))
@njit(fastmath=True)
def residual_mended(matrix, vector, out):
    for row in range(matrix.shape[0]):
        left, column = out[row], 0
        while column < len(vector):
            left -= matrix[row, column] * vector[column]
            column += 1
        out[row] = left % 1


@case(doubles())
@njit
def builtin_sum(values):
    return values.sum()  # finding: reduction_order


@case(doubles())
@njit(fastmath=True)
def builtin_sum_mended(values):
    return values.sum()


@case(doubles())
@njit
def conditional(values):
    total = 0.0
    for i in range(len(values)):
        if values[i] > 1.5:
            total += values[i]  # finding: reduction_order
    return total


@case(doubles())
@njit(fastmath=True)
def conditional_mended(values):
    total = 0.0
    for i in range(len(values)):
        if values[i] > 1.5:
            total += values[i]
    return total


@case(doubles(64, 2000), doubles(64))
@njit(parallel=True)
def parallel_norms(rows, out):
    for row in prange(len(rows)):
        total = 0.0
        for column in range(rows.shape[1]):
            total += rows[row, column] ** 2  # finding: reduction_order
        out[row] = total


@case(doubles(64, 2000), doubles(64))
@njit(parallel=True, fastmath=True)
def parallel_norms_mended(rows, out):
    for row in prange(len(rows)):
        total = 0.0
        for column in range(rows.shape[1]):
            total += rows[row, column] ** 2
        out[row] = total


@case(singles(), singles())
@njit
def reciprocal(values, out):
    for i in range(len(values)):
        out[i] = np.float32(1) / (values[i] + np.float32(2))  # finding: early_exit


@case(singles(), singles())
@njit(error_model="numpy")
def reciprocal_mended(values, out):
    for i in range(len(values)):
        out[i] = np.float32(1) / (values[i] + np.float32(2))


@case(doubles(), doubles(), doubles())
@njit
def root_ratio(a, b, out):
    for i in range(len(out)):
        out[i] = math.sqrt(a[i]) / b[i]  # finding: early_exit


@case(doubles(), doubles(), doubles())
@njit(error_model="numpy")
def root_ratio_mended(a, b, out):
    for i in range(len(out)):
        out[i] = math.sqrt(a[i]) / b[i]


@case(singles(), singles())
@njit
def validated(values, out):
    for i in range(len(values)):
        if values[i] < 0:  # finding: early_exit
            raise ValueError("negative")
        out[i] = values[i] * values[i]


@case(singles(), singles())
@njit
def validated_mended(values, out):
    is_negative = False
    for i in range(len(values)):
        is_negative |= values[i] < 0
        out[i] = values[i] * values[i]
    if is_negative:
        raise ValueError("negative")


@case(singles(), singles())
@njit
def halve(values, out):
    for i in range(len(values)):
        half = values[i] * 0.5  # finding: mixed_precision
        out[i] = half * half + half


@case(singles(), singles())
@njit
def halve_mended(values, out):
    for i in range(len(values)):
        half = values[i] * np.float32(0.5)
        out[i] = half * half + half


@case(singles(), singles(), singles(), 0.1)
@njit
def advance(position, speed, out, step):
    for i in range(len(out)):
        out[i] = position[i] + step * speed[i]  # finding: mixed_precision


@case(singles(), singles(), singles(), 0.1)
@njit
def advance_mended(position, speed, out, step):
    for i in range(len(out)):
        out[i] = position[i] + np.float32(step) * speed[i]


@case(singles(), singles(), 3)
@njit
def lagged(values, out, lag):
    for i in range(lag, len(values)):
        out[i] = values[i] - values[i - lag]  # finding: index_wraparound


@case(singles(), singles(), 3)
@njit
def lagged_mended(values, out, lag):
    for i in range(lag, len(values)):
        out[np.uint64(i)] = values[np.uint64(i)] - values[np.uint64(i - lag)]


@case(singles(), singles(), 10, 7000)
@njit
def window(values, out, start, stop):
    for i in range(start, stop):
        out[i] = values[i] + values[i]  # finding: index_wraparound


@case(singles(), singles(), 10, 7000)
@njit
def window_mended(values, out, start, stop):
    values, out = values[start:stop], out[start:stop]
    for i in range(len(out)):
        out[i] = values[i] + values[i]
