"""A quadtree in two arrays. Cell 0 is the root, and 0 also stands for "no child"."""

import numpy as np
from numba import njit

# The columns of `cells`. A cell sums mass and moments, from which its centre of mass follows.
X, Y, HALF_WIDTH, MASS, MOMENT_X, MOMENT_Y = range(6)
MAX_DEPTH = 12


@njit
def quadrant(cells, cell, x, y):
    return int(x >= cells[cell, X]) + 2 * int(y >= cells[cell, Y])


@njit
def insert(cells, children, count, x, y, mass):
    """Add a star to each cell on its way down, and return the new number of cells."""
    cell = 0
    for depth in range(MAX_DEPTH + 1):
        cells[cell, MASS] += mass
        cells[cell, MOMENT_X] += mass * x
        cells[cell, MOMENT_Y] += mass * y
        if depth == MAX_DEPTH:
            break
        corner = quadrant(cells, cell, x, y)
        if children[cell, corner] == 0:
            half = cells[cell, HALF_WIDTH] / 2
            cells[count, X] = cells[cell, X] + (half if corner & 1 else -half)
            cells[count, Y] = cells[cell, Y] + (half if corner & 2 else -half)
            cells[count, HALF_WIDTH] = half
            children[cell, corner] = count
            count += 1
        cell = children[cell, corner]
    return count


@njit
def build_tree(positions, masses):
    capacity = 1 + MAX_DEPTH * masses.size
    cells = np.zeros((capacity, 6))
    children = np.zeros((capacity, 4), np.int64)
    cells[0, HALF_WIDTH] = np.abs(positions).max()
    count = 1
    for i in range(masses.size):
        count = insert(cells, children, count, positions[i, 0], positions[i, 1], masses[i])
    return cells, children
