"""Closures, defaults, generators, functions as arguments, and ones that do nothing."""

import numpy as np
from numba import njit


@njit
def nothing():
    pass


@njit
def größe(values, scale=2):
    return np.abs(values * scale + 1).sum()


@njit
def squares(count):
    for i in range(count):
        yield i * i


def make_adder(amount):
    @njit
    def add(x):
        return x + amount

    return add


@njit
def apply(function, count):
    total = 0
    for square in squares(count):
        nothing()
        total += function(square)
    return total


nothing()
print(größe(np.arange(5)), größe(np.ones(3), 0.5), list(squares(4)))
print(apply(make_adder(1), 2000), apply(make_adder(2), 10))
