"""The list of kernels, and their arguments."""

import numpy as np

#: By name, each kernel with its arguments. NAME_mended is NAME with the advice followed.
CASES = {}
#: Arrays of this many numbers fit the processor's caches.
SIZE = 8000

_random = np.random.default_rng(0)


def doubles(*shape):
    return _random.random(shape or SIZE) + 1


def singles(*shape):
    return doubles(*shape).astype(np.float32)


def integers(below):
    return _random.integers(below, size=SIZE)


def case(*arguments):
    def add(kernel):
        CASES[kernel.__name__] = kernel, arguments
        return kernel

    return add
