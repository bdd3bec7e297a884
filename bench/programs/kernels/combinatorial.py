"""Kernels that sort and search, with many short calls."""

import numpy as np
from numba import njit

random = np.random.default_rng(0)


@njit
def merge(values, spare, low, middle, high):
    left, right = low, middle
    for index in range(low, high):
        if right == high or (left < middle and values[left] <= values[right]):
            spare[index] = values[left]
            left += 1
        else:
            spare[index] = values[right]
            right += 1
    for index in range(low, high):
        values[index] = spare[index]


@njit
def sort_range(values, spare, low, high):
    if high - low > 1:
        middle = (low + high) // 2
        sort_range(values, spare, low, middle)
        sort_range(values, spare, middle, high)
        merge(values, spare, low, middle, high)


@njit
def merge_sort(unsorted):
    values = unsorted.copy()
    sort_range(values, np.empty_like(values), 0, len(values))
    return values[len(values) // 2]


@njit
def cheapest_edit(above, left, diagonal, same):
    return min(above + 1, left + 1, diagonal + (0 if same else 1))


@njit
def edit_distance(a, b):
    previous, current = np.arange(len(b) + 1), np.empty(len(b) + 1, np.int64)
    for i in range(len(a)):
        current[0] = i + 1
        for j in range(len(b)):
            current[j + 1] = cheapest_edit(previous[j + 1], current[j], previous[j], a[i] == b[j])
        previous, current = current, previous
    return previous[-1]


@njit
def align_all(sequences):
    total = 0
    for a in sequences:
        for b in sequences:
            total += edit_distance(a, b)
    return total


@njit
def is_safe(columns, row, column):
    for earlier in range(row):
        offset = columns[earlier] - column
        if offset == 0 or abs(offset) == row - earlier:
            return False
    return True


@njit
def place_queens(columns, row):
    if row == len(columns):
        return 1
    solutions = 0
    for column in range(len(columns)):
        if is_safe(columns, row, column):
            columns[row] = column
            solutions += place_queens(columns, row + 1)
    return solutions


@njit
def find_root(parents, item):
    while parents[item] != item:
        parents[item] = parents[parents[item]]
        item = parents[item]
    return item


@njit
def count_components(edges, size):
    parents, components = np.arange(size), size
    for index in range(len(edges)):
        a, b = find_root(parents, edges[index, 0]), find_root(parents, edges[index, 1])
        if a != b:
            parents[max(a, b)] = min(a, b)
            components -= 1
    return components


KERNELS = {
    "merge_sort": (merge_sort, random.random(200_000)),
    "edit_distance": (align_all, random.integers(4, size=(60, 60))),
    "n_queens": (place_queens, np.zeros(11, np.int64), 0),
    "union_find": (count_components, random.integers(500_000, size=(1_000_000, 2)), 500_000),
}
