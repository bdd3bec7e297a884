"""Kernels that do little but call functions of a few nanoseconds."""

import numpy as np
from numba import njit

random = np.random.default_rng(0)


@njit
def search(values, wanted):
    low, high = 0, len(values)
    while low < high:
        middle = (low + high) // 2
        if values[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low


@njit
def search_all(values, keys):
    total = 0
    for key in keys:
        total += search(values, key)
    return total


@njit
def swap(heap, a, b):
    heap[a], heap[b] = heap[b], heap[a]


@njit
def push(heap, size, value):
    heap[size] = value
    while size and heap[(size - 1) // 2] > heap[size]:
        swap(heap, size, (size - 1) // 2)
        size = (size - 1) // 2


@njit
def pop(heap, size):
    least, heap[0], parent = heap[0], heap[size - 1], 0
    while 2 * parent + 2 < size:
        child = 2 * parent + 1
        child += heap[child + 1] < heap[child]
        if heap[parent] <= heap[child]:
            break
        swap(heap, parent, child)
        parent = child
    return least


@njit
def keep_largest(values, count):
    heap, dropped = np.empty(count + 1), 0.0
    for index in range(len(values)):
        push(heap, min(index, count), values[index])
        if index >= count:
            dropped += pop(heap, count + 1)
    return dropped


@njit
def mix(key):
    return (key * 0x9E3779B1) >> 13


@njit
def find_slot(table, key):
    slot = mix(key) & (len(table) - 1)
    while table[slot] != 0 and table[slot] != key:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@njit
def insert(table, key):
    slot = find_slot(table, key)
    is_new = table[slot] == 0
    table[slot] = key
    return is_new


@njit
def count_distinct(keys):
    table, distinct = np.zeros(1 << 17, np.int64), 0
    for key in keys:
        distinct += insert(table, key)
    return distinct


@njit
def sum_subtree(values, node):
    if node >= len(values):
        return 0
    return values[node] + sum_subtree(values, 2 * node + 1) + sum_subtree(values, 2 * node + 2)


@njit
def next_state(state):
    return (state * 1103515245 + 12345) & 0x7FFFFFFF


@njit
def bounce(position, limit):
    return min(max(position, -limit), limit)


@njit
def wander(steps):
    state = position = total = 0
    for _ in range(steps):
        state = next_state(state)
        position += 1 if state >> 30 else -1
        if abs(position) > 50:
            position = bounce(position, 50)
        total += position
    return total


@njit
def count_bits(value):
    count = 0
    while value:
        count += value & 1
        value >>= 1
    return count


@njit
def count_all_bits(values):
    total = 0
    for value in values:
        total += count_bits(value)
    return total


KERNELS = {
    "binary_search": (search_all, np.arange(256), random.integers(256, size=1_000_000)),
    "heap": (keep_largest, random.random(1_000_000), 100),
    "hash_table": (count_distinct, random.integers(1, 40_000, size=4_000_000)),
    "tree_walk": (sum_subtree, random.integers(100, size=4_000_000), 0),
    "tiny_walk": (wander, 10_000_000),
    "bit_count": (count_all_bits, (32 + np.arange(6_000_000) % 32).astype(np.int8)),
}
