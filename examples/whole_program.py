"""Where does the rest of the time go?

Right answer: after the imports and the compilation, `parse` takes 0.4 s in Python,
`wait_for_data` sleeps 0.3 s and `tidy` spends 0.3 s in np.sort. `kernel` runs for 0.6 s under
`fit`, and for 0.2 s under `validate`.
"""

import time

import numpy as np
from numba import njit


@njit
def kernel(n):
    x = 0.5
    for _ in range(n):
        x = 3.9 * x * (1 - x)
    return x


def repeat(seconds, action):
    end = time.perf_counter() + seconds
    while time.perf_counter() < end:
        action()


def parse():
    repeat(0.4, lambda: sum(i * i for i in range(2000)))


def wait_for_data():
    time.sleep(0.3)


def tidy(values):
    repeat(0.3, lambda: np.sort(values))


def fit():
    repeat(0.6, lambda: kernel(100_000))


def validate():
    repeat(0.2, lambda: kernel(100_000))


def main():
    kernel(1)
    parse()
    wait_for_data()
    tidy(np.random.default_rng(0).random(200_000))
    fit()
    validate()


main()
