"""Kernels whose helpers draw random numbers."""

import numpy as np
from numba import njit


@njit
def sum_neighbours(spins, row, column):
    last = spins.shape[0] - 1
    vertical = spins[row - 1, column] + spins[row + 1 if row < last else 0, column]
    return vertical + spins[row, column - 1] + spins[row, column + 1 if column < last else 0]


@njit
def try_flip(spins, row, column, beta):
    cost = 2 * spins[row, column] * sum_neighbours(spins, row, column)
    if cost <= 0 or np.random.random() < np.exp(-beta * cost):
        spins[row, column] *= -1


@njit
def ising(size, sweeps):
    np.random.seed(1)
    spins = np.ones((size, size), np.int8)
    for _ in range(sweeps):
        for row in range(size):
            for column in range(size):
                try_flip(spins, row, column, 0.5)
    return spins.sum()


@njit
def draw_point():
    return np.random.random(), np.random.random()


@njit
def estimate_pi(draws):
    np.random.seed(2)
    hits = 0
    for _ in range(draws):
        x, y = draw_point()
        hits += x * x + y * y < 1
    return 4 * hits / draws


@njit
def next_price(price, drift, volatility):
    return price * np.exp(drift + volatility * np.random.standard_normal())


@njit
def asian_option(paths, days):
    np.random.seed(3)
    payoff = 0.0
    for _ in range(paths):
        price, total = 100.0, 0.0
        for _ in range(days):
            price = next_price(price, 1e-4, 0.01)
            total += price
        payoff += max(total / days - 100, 0)
    return payoff / paths


@njit
def step(position):
    return position + np.random.randint(0, 3) - 1


@njit
def random_walk(steps):
    np.random.seed(4)
    position = furthest = 0
    for _ in range(steps):
        position = step(position)
        furthest = max(furthest, abs(position))
    return furthest


KERNELS = {
    "ising": (ising, 128, 100),
    "monte_carlo_pi": (estimate_pi, 3_000_000),
    "option_pricing": (asian_option, 4000, 250),
    "random_walk": (random_walk, 3_000_000),
}
