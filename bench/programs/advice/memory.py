"""Mistakes in how memory is taken or walked."""

import numpy as np
from cases import case, doubles, singles
from numba import float32, njit, void


@case(doubles(2000, 3), doubles(2000))
@njit
def scratch(points, out):
    for i in range(len(points)):
        work = np.zeros(points.shape[1])  # finding: allocation_in_loop
        for k in range(len(work)):
            work[k] = points[i, k] * 2
        out[i] = work[0] + work[-1]


@case(doubles(2000, 3), doubles(2000))
@njit
def scratch_mended(points, out):
    work = np.zeros(points.shape[1])
    for i in range(len(points)):
        for k in range(len(work)):
            work[k] = points[i, k] * 2
        out[i] = work[0] + work[-1]


@case(doubles(2000, 2), doubles(2000, 2), doubles(2000, 2))
@njit
def move(position, speed, out):
    for i in range(len(out)):
        out[i] = position[i] + 0.1 * speed[i]  # finding: allocation_in_loop


@case(doubles(2000, 2), doubles(2000, 2), doubles(2000, 2))
@njit
def move_mended(position, speed, out):
    for i in range(len(out)):
        for k in range(out.shape[1]):
            out[i, k] = position[i, k] + 0.1 * speed[i, k]


@njit
def make_pair(x):
    return np.array([x, -x])  # finding: allocation_in_loop


@case(doubles(), doubles())
@njit
def helped(values, out):
    for i in range(len(values)):
        pair = make_pair(values[i])
        out[i] = pair[0] * pair[1]


@njit
def fill_pair(x, pair):
    pair[0], pair[1] = x, -x


@case(doubles(), doubles())
@njit
def helped_mended(values, out):
    pair = np.empty(2)
    for i in range(len(values)):
        fill_pair(values[i], pair)
        out[i] = pair[0] * pair[1]


@case(singles(8, 1000), singles(8, 1000))
@njit(void(float32[:, :], float32[:, :]))
def declared(image, out):
    for y in range(image.shape[0]):
        for x in range(image.shape[1]):
            out[y, x] = image[y, x] * image[y, x]  # finding: unknown_layout


@case(singles(8, 1000), singles(8, 1000))
@njit(void(float32[:, ::1], float32[:, ::1]))
def declared_mended(image, out):
    for y in range(image.shape[0]):
        for x in range(image.shape[1]):
            out[y, x] = image[y, x] * image[y, x]


@case(singles(8000, 2)[:, 0], singles())
@njit
def column(values, out):
    for i in range(len(out)):
        out[i] = values[i] * values[i]  # finding: unknown_layout


@case(np.ascontiguousarray(singles(8000, 2)[:, 0]), singles())
@njit
def column_mended(values, out):
    for i in range(len(out)):
        out[i] = values[i] * values[i]


@case(singles(), singles())
@njit
def iterated(values, out):
    for i, value in enumerate(values):  # finding: unknown_layout
        out[i] = value * value


@case(singles(), singles())
@njit
def iterated_mended(values, out):
    for i in range(len(values)):
        out[i] = values[i] * values[i]


@case(np.asfortranarray(doubles(512, 512)))
@njit
def fortran(grid):
    for i in range(grid.shape[0]):
        for j in range(grid.shape[1]):
            grid[i, j] += 1  # finding: strided_access


@case(np.asfortranarray(doubles(512, 512)))
@njit
def fortran_mended(grid):
    for j in range(grid.shape[1]):
        for i in range(grid.shape[0]):
            grid[i, j] += 1


@case(doubles(64, 64, 64), doubles(64, 64, 64))
@njit
def cube(a, out):
    for k in range(a.shape[2]):
        for j in range(a.shape[1]):
            for i in range(a.shape[0]):
                out[i, j, k] = 2 * a[i, j, k]  # finding: strided_access


@case(doubles(64, 64, 64), doubles(64, 64, 64))
@njit
def cube_mended(a, out):
    for i in range(a.shape[0]):
        for j in range(a.shape[1]):
            for k in range(a.shape[2]):
                out[i, j, k] = 2 * a[i, j, k]


@case(doubles(512, 512), doubles(512))
@njit(fastmath=True)
def column_sums(grid, out):
    for j in range(grid.shape[1]):
        out[j] = grid[:, j].sum()  # finding: strided_access


@case(np.asfortranarray(doubles(512, 512)), doubles(512))
@njit(fastmath=True)
def column_sums_mended(grid, out):
    for j in range(grid.shape[1]):
        out[j] = grid[:, j].sum()


@case(doubles(256, 256), doubles(256, 256), doubles(256, 256))
@njit
def product(a, b, out):
    for i in range(len(a)):
        for j in range(b.shape[1]):
            for k in range(len(b)):
                out[i, j] += a[i, k] * b[k, j]  # finding: strided_access


@case(doubles(256, 256), doubles(256, 256), doubles(256, 256))
@njit
def product_mended(a, b, out):
    for i in range(len(a)):
        for k in range(len(b)):
            for j in range(b.shape[1]):
                out[i, j] += a[i, k] * b[k, j]
