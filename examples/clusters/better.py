"""slow.py, with a cache and without its temporary arrays."""

import numpy as np
from numba import njit


@njit(cache=True)
def nearest(point, centres):
    best, shortest = 0, np.inf
    for k in range(len(centres)):
        distance = 0.0
        for axis in range(len(point)):
            distance += (point[axis] - centres[k, axis]) ** 2
        if distance < shortest:
            best, shortest = k, distance
    return best, shortest


@njit(cache=True)
def recentre(points, labels, centres):
    result = np.empty(centres.shape)
    for k in range(len(centres)):
        members = points[labels == k]
        result[k] = members.sum(axis=0) / len(members)
    return result


def cluster(points, centres, steps):
    labels = np.empty(len(points), np.int64)
    for _ in range(steps):
        inertia = 0.0
        for i, point in enumerate(points):
            labels[i], distance = nearest(point, centres)
            inertia += distance
        centres = recentre(points, labels, centres)
    return inertia


if __name__ == "__main__":
    points = np.random.default_rng(0).normal(size=(50_000, 3))
    print(f"inertia {cluster(points, points[::4000], 20):.1f}")
