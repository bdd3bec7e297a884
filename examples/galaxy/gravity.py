"""Forces from the quadtree, and the energy by direct summation."""

import numpy as np
from numba import njit
from quadtree import HALF_WIDTH, MASS, MOMENT_X, MOMENT_Y, build_tree

SOFTENING, OPENING_ANGLE = 0.02, 0.6


@njit
def softened_distance(dx, dy):
    return np.sqrt(dx * dx + dy * dy + SOFTENING**2)


@njit
def pull(cells, children, cell, x, y):
    """Treat a cell that looks small from here as one mass, and open any other."""
    mass = cells[cell, MASS]
    dx = cells[cell, MOMENT_X] / mass - x
    dy = cells[cell, MOMENT_Y] / mass - y
    distance = softened_distance(dx, dy)
    if 2 * cells[cell, HALF_WIDTH] < OPENING_ANGLE * distance:
        strength = mass / distance**3
        return dx * strength, dy * strength
    total_x = total_y = 0.0
    for corner in range(4):
        if children[cell, corner]:
            part_x, part_y = pull(cells, children, children[cell, corner], x, y)
            total_x += part_x
            total_y += part_y
    return total_x, total_y


@njit
def accelerations(positions, masses):
    cells, children = build_tree(positions, masses)
    result = np.empty_like(positions)
    for i in range(masses.size):
        result[i, 0], result[i, 1] = pull(
            cells, children, np.int64(0), positions[i, 0], positions[i, 1]
        )
    return result


@njit
def potential(positions, masses, i):
    total = 0.0
    for j in range(i):
        dx, dy = positions[j, 0] - positions[i, 0], positions[j, 1] - positions[i, 1]
        total -= masses[j] / softened_distance(dx, dy)
    return total


@njit
def total_energy(positions, velocities, masses):
    energy = 0.0
    for i in range(masses.size):
        kinetic = (velocities[i, 0] ** 2 + velocities[i, 1] ** 2) / 2
        energy += masses[i] * (kinetic + potential(positions, masses, i))
    return energy
