"""Exceptions that are caught in jitted code, and ones that unwind to Python."""

from numba import njit


@njit
def check(n):
    if n % 3 == 0:
        raise ValueError("a multiple of three")
    if n % 7 == 0:
        raise IndexError("a multiple of seven", n)
    return n


@njit
def ratio(n):
    return check(n) / (n % 5)


@njit
def survey(count):
    failures = 0
    for n in range(count):
        try:
            ratio(n)
        except Exception:
            failures += 1
    return failures


print(survey(5000))
for n in range(30):
    try:
        print(ratio(n))
    except (ValueError, IndexError, ZeroDivisionError) as error:
        print(type(error).__name__)
