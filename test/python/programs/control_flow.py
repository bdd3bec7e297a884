"""Every kind of control flow, for comparing line counts with Python's own."""

import numpy as np
from numba import njit, prange


@njit
def classify(n):
    if n < 0:
        kind = -1
    elif n % 15 == 0:
        kind = 15
    elif n % 3 == 0 or n % 5 == 0:
        kind = 3
    else:
        kind = 0
    return kind


@njit
def collatz(n):
    steps = 0
    while n != 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        steps += 1
        if steps > 50:
            break
    else:
        steps += 1000
    return steps


@njit
def sift(limit):
    total = 0
    for i in range(limit):
        if i % 2:
            continue
        for j in range(i):
            if j > 4:
                break
            if j == 2:
                pass
            else:
                total += j
        if i % 3:
            total += 1
    while True:
        total -= 7
        if total < 0:
            return total


@njit
def find(values, wanted):
    for index, value in enumerate(values * 2 - values):
        if value == wanted:
            return index
    return -1


@njit
def checked(n):
    if n % 4 == 3:
        raise ValueError("three")
    half = n // 2
    share = 12 // (n % 4)
    return half + share


@njit
def tolerant(limit):
    total = 0
    for n in range(limit):
        try:
            total += 1
            total += checked(n)
            total += 2
        except Exception:
            total -= 1
    return total


@njit(inline="always")
def clamp(x):
    if x > 5:
        return 5
    return x


@njit
def spread_out(n):
    def square(x):
        return x * x

    # fmt: off
    squares = [
        square(clamp(i))
        for i in range(n)
        if i != 2
    ]
    return max(
        len(squares),
        squares[-1],
    )
    # fmt: on


@njit
def countdown(n):
    while n:
        yield n
        n -= 1


@njit
def depth(n):
    if n == 0:
        for left in countdown(4):
            n += left
        return n
    return 1 + depth(n - 1)


@njit(parallel=True)
def parallel_sum(values):
    total = 0.0
    doubled = values * 2
    for i in prange(len(values)):
        total += doubled[i]
        if i % 4 == 0:
            total += 1
    return total


@njit
def never_called(x):
    return x + 1


def main():
    results = [[classify(n), collatz(n)] for n in range(1, 40)]
    results += [sift(20), tolerant(10), spread_out(9), depth(3), parallel_sum(np.arange(50.0))]
    results += [find(np.arange(9), wanted) for wanted in (0, 4, 11, 4.0)]
    for n in range(8):
        try:
            results.append(checked(n))
        except (ValueError, ZeroDivisionError) as error:
            results.append(type(error).__name__)
    print(results[:39], *results[39:])


if __name__ == "__main__":
    main()
