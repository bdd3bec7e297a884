"""Branches where Numba rearranges the code, for comparing their counts with Python's own."""

import numpy as np
from numba import njit, objmode, prange

import jitscope


@njit
def blocks(n):
    with jitscope.region("first"):
        if n % 2:
            n += 2
    with objmode(x="int64"):
        x = n
        if x > 3:
            x -= 1
    if x % 2:
        x += 1000
    return x


@njit(parallel=True)
def maybe_parallel(values, wanted):
    if wanted:
        for i in prange(len(values)):
            values[i] += i
    return int(values.sum())


@njit
def raises(n):
    assert n != 3
    y = 1 if n else 2
    try:
        # fmt: off
        if n == 4: raise ValueError  # noqa: E701
        # fmt: on
    except Exception:
        y += 1
    return y


@njit
def ends_in_a_loop(values):
    for i in np.array([i - 1 for i in range(1, len(values))]):
        if i % 2 and i < 5:
            values[i] = 0


@njit
def always_raises(zero):
    if 1 // zero:
        return 1
    return 2


@njit
def never_called(never):
    if never:
        return 1
    return 2


def main():
    values = np.arange(8)
    ends_in_a_loop(values)
    print([blocks(n) for n in range(6)], [maybe_parallel(values, n > 0) for n in range(3)])
    for function, argument in [(always_raises, 0), *((raises, n) for n in range(6))]:
        try:
            print(function(argument))
        except (AssertionError, ZeroDivisionError) as error:
            print(type(error).__name__)


if __name__ == "__main__":
    main()
