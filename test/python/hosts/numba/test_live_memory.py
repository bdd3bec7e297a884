"""--allocations: the memory that jitted code has not freed."""

import json

KERNELS = """
    import os, threading, tracemalloc
    import numpy as np
    from numba import njit, prange
    from numba.typed import List

    @njit
    def hoard(store):
        store.append(np.ones(50_000))

    @njit
    def churn():
        return np.ones(50_000).sum()

    @njit(nogil=True)
    def make(n):
        return np.ones(n)

    @njit
    def fails(n):
        values = np.ones(n)
        return n / (values[0] - 1) + values.sum()

    @njit(parallel=True)
    def in_parallel(out):
        for i in prange(len(out)):
            out[i] = np.sort(np.arange(i + 2))[1]
"""


def get_live_bytes(here):
    return {name: row["live_bytes"] for name, row in here.functions().items()}


def get_leaks(here):
    return {row["name"] for row in here.rows("findings") if row["kind"] == "leak"}


def test_what_is_kept_is_live_and_what_grows_with_the_calls_is_a_leak(here):
    script = """
    store, table = List([np.ones(1)]), make(1_000_000)
    for _ in range(100):
        hoard(store), churn(), make(1000), in_parallel(np.empty(100))
        try:
            fails(10_000)
        except ZeroDivisionError:
            pass
    """
    here.profile(KERNELS + script, "--allocations")
    expected = {"hoard": 40_000_000, "churn": 0, "make": 8_000_000, "in_parallel": 0}
    assert get_live_bytes(here).items() >= {**expected, "fails": 8_000_000}.items()
    assert get_leaks(here) == {"hoard", "fails"}

    here.run("script.py")
    assert set(get_live_bytes(here).values()) == {None}


def test_another_thread_may_free_it_and_a_child_does_not_own_its_parents(here):
    script = """
    kept, handed_over = make(1000), [make(5000)]
    freeing = threading.Thread(target=handed_over.clear)
    freeing.start()
    freeing.join()
    if os.fork() == 0:
        own = make(30)
        os._exit(0)
    os.wait()
    """
    here.profile(KERNELS + script, "--allocations")
    report = here.jitscope("report", "--view=functions", "--by=process", "--format=json")
    rows = json.loads(report.stdout)["rows"]
    assert sorted(row["live_bytes"] for row in rows if row["name"] == "make") == [240, 8000]


def test_each_profile_has_only_what_was_allocated_in_it(here):
    script = """
    import jitscope
    for size in (3000, 2000):
        with jitscope.profile(allocations=True) as profile:
            kept = make(size)
        print(*[row["live_bytes"] for row in profile.rows("functions") if row["name"] == "make"])
    """
    assert here.python(here.write("script.py", KERNELS + script)).stdout == "24000\n16000\n"


def test_there_is_no_figure_once_tracemalloc_has_put_the_plain_allocator_back(here):
    script = """
    dropped = make(1000)
    tracemalloc.stop()
    del dropped
    """
    here.profile(
        "\n    import tracemalloc; tracemalloc.start()" + KERNELS + script, "--allocations"
    )
    assert get_live_bytes(here)["make"] is None
