"""Direct, tail, mutual and deep recursion."""

import sys

from numba import njit

sys.setrecursionlimit(10_000)


@njit
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


@njit
def gcd(a, b):
    if b == 0:
        return a
    return gcd(b, a % b)


@njit
def count_down(n):
    if n > 0:
        count_down(n - 1)


@njit
def triangle(n):
    if n == 0:
        return 0
    return n + triangle(n - 1)


@njit
def with_base_case(n):
    """LLVM can tell that the second call goes no deeper, and inlines it."""
    if n == 0:
        return 0.5
    return with_base_case(n - 1) * 0.5 + with_base_case(n - n)


@njit
def is_even(n):
    if n == 0:
        return True
    return is_odd(n - 1)


@njit
def is_odd(n):
    if n == 0:
        return False
    return is_even(n - 1)


print(fibonacci(21), gcd(832040, 514229), count_down(50), triangle(3000), is_even(3001))
print(with_base_case(40))
