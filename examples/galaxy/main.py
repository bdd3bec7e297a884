"""A disc of stars under its own gravity, by the Barnes-Hut method.

jitscope run examples/galaxy/main.py
"""

import numpy as np
from gravity import accelerations, total_energy
from numba import njit

STARS, STEPS, TIME_STEP = 3000, 40, 0.002


@njit
def drift(values, rates, time):
    for i in range(values.shape[0]):
        values[i, 0] += rates[i, 0] * time
        values[i, 1] += rates[i, 1] * time


@njit
def simulate(positions, velocities, masses, steps):
    for _ in range(steps):
        drift(positions, velocities, TIME_STEP / 2)
        drift(velocities, accelerations(positions, masses), TIME_STEP)
        drift(positions, velocities, TIME_STEP / 2)


def make_disc(stars):
    random = np.random.default_rng(1)
    radius = np.sqrt(random.uniform(0.001, 1, stars))
    angle = random.uniform(0, 2 * np.pi, stars)
    outwards = np.column_stack([np.cos(angle), np.sin(angle)])
    sideways = np.column_stack([-np.sin(angle), np.cos(angle)])
    return (
        outwards * radius[:, None],
        sideways * np.sqrt(radius)[:, None],
        np.full(stars, 1 / stars),
    )


if __name__ == "__main__":
    positions, velocities, masses = make_disc(STARS)
    before = total_energy(positions, velocities, masses)
    simulate(positions, velocities, masses, STEPS)
    after = total_energy(positions, velocities, masses)
    print(f"{STARS} stars, {STEPS} steps: the energy changed by {abs(after / before - 1):.3%}")
