"""Kernels that do floating-point arithmetic."""

import numpy as np
from numba import njit, prange

random = np.random.default_rng(0)


@njit
def attraction(positions, i, j):
    dx = positions[j, 0] - positions[i, 0]
    dy = positions[j, 1] - positions[i, 1]
    dz = positions[j, 2] - positions[i, 2]
    squared = dx * dx + dy * dy + dz * dz + 1e-4
    strength = 1 / (squared * np.sqrt(squared))
    return dx * strength, dy * strength, dz * strength


@njit
def accelerate(positions, velocities, i, dt):
    for j in range(len(positions)):
        x, y, z = attraction(positions, i, j)
        velocities[i, 0] += x * dt
        velocities[i, 1] += y * dt
        velocities[i, 2] += z * dt


@njit
def n_body(start, steps):
    positions, velocities = start.copy(), np.zeros_like(start)
    for _ in range(steps):
        for i in range(len(positions)):
            accelerate(positions, velocities, i, 1e-3)
        positions += velocities * 1e-3
    return positions.sum()


@njit
def escape_time(c, limit):
    z = 0j
    for iteration in range(limit):
        z = z * z + c
        if z.real * z.real + z.imag * z.imag > 4:
            return iteration
    return limit


@njit
def mandelbrot(size):
    total = 0
    for row in range(size):
        for column in range(size):
            total += escape_time(complex(3 * column / size - 2, 3 * row / size - 1.5), 100)
    return total


@njit
def squared_distance(a, b):
    total = 0.0
    for axis in range(len(a)):
        total += (a[axis] - b[axis]) ** 2
    return total


@njit
def find_nearest(point, centres):
    best, best_distance = 0, np.inf
    for index in range(len(centres)):
        distance = squared_distance(point, centres[index])
        if distance < best_distance:
            best, best_distance = index, distance
    return best


@njit
def k_means(points, count, iterations):
    centres = points[:count].copy()
    for _ in range(iterations):
        sums, sizes = np.zeros_like(centres), np.zeros((count, 1))
        for point in points:
            nearest = find_nearest(point, centres)
            sums[nearest] += point
            sizes[nearest, 0] += 1
        centres = sums / sizes
    return centres.sum()


@njit
def average_neighbours(grid, i, j):
    return (grid[i - 1, j] + grid[i + 1, j] + grid[i, j - 1] + grid[i, j + 1]) / 4


@njit(parallel=True)
def relax(old, new):
    for i in prange(1, old.shape[0] - 1):
        for j in range(1, old.shape[1] - 1):
            new[i, j] = average_neighbours(old, i, j)


@njit
def heat(start, steps):
    old, new = start.copy(), start.copy()
    for _ in range(steps):
        relax(old, new)
        old, new = new, old
    return old.sum()


KERNELS = {
    "n_body": (n_body, random.random((200, 3)), 100),
    "mandelbrot": (mandelbrot, 600),
    "k_means": (k_means, random.random((20_000, 8)), 16, 10),
    "heat_prange": (heat, random.random((500, 500)), 150),
}
