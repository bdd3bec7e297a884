"""Workers belong under the call that launched them."""

import sys

import pytest

LOOPS = """
    import numpy as np
    from numba import njit, prange, threading_layer, vectorize

    @njit(cache=True)
    def work(n):
        total = 0
        for i in range(n):
            total += i * i % 7
        return total

    @njit(parallel=True, cache=True)
    def spread(count):
        out = np.zeros(count, np.int64)
        for i in prange(count):
            out[i] = work(200_000 if i == 0 else 1)
        return out.sum()

    @njit(cache=True)
    def launch():
        return sum([spread(40) for _ in range(100)])

    @vectorize(["int64(int64)"], target="parallel")
    def each(n):
        return work(n)

    print(launch(), each(np.arange(50)).sum(), threading_layer())
"""


@pytest.mark.parametrize("layer", ["workqueue", "omp", "tbb"])
def test_each_threading_layer(here, layer):
    # pip puts TBB where the loader does not look.
    here.env |= {"NUMBA_THREADING_LAYER": layer, "LD_LIBRARY_PATH": f"{sys.prefix}/lib"}
    here.env["NUMBA_NUM_THREADS"] = "2"
    assert here.profile(LOOPS).stdout.endswith(f"{layer}\n")
    cold = here.tree()
    here.run("script.py")
    expected = {"launch": 1, "launch/spread": 100, "launch/spread/work": 4000}
    assert cold == here.tree() == expected | {"each": 50, "each/work": 50}
    here.check_times_add_up()
    assert here.rows("summary")[0]["background_threads"] == 0

    [loop] = [row for row in here.rows("parallel") if row["name"] == "spread"]
    # Numba fuses the prange into the np.zeros before it.
    assert (loop["line"], loop["launches"]) == (14, 100)
    assert 0 < loop["imbalance_ns"] <= loop["wall_ns"]
    assert loop["imbalance_ns"] <= loop["thread_ns"] <= 2 * loop["wall_ns"]
    work = here.functions()["work"]
    assert work["estimated"]
    assert work["thread_ns"] >= work["total_ns"]


def test_nested_loops(here):
    here.env["NUMBA_THREADING_LAYER"] = "omp"
    nested = """
    @njit(parallel=True)
    def outer():
        total = 0
        for _ in prange(6):
            total += spread(10)
        return total

    print(outer())
    """
    here.profile(LOOPS + nested)
    assert here.tree()["outer/spread/work"] == 60
    here.check_times_add_up()


def test_a_with_block_that_has_no_code_of_its_own(here):
    here.profile("""
        from numba import njit, parallel_chunksize, prange

        @njit(parallel=True)
        def add(n):
            total = 0
            with parallel_chunksize(2):
                for i in prange(n):
                    total += i
            return total

        print(add(5))
    """)
    assert here.calls() == {"add": 1}
