"""Why threads do not help, and the costs on the way from Python into jitted code."""

import pytest

HEADER = """
    import threading
    import numpy as np
    from numba import float64, njit, prange
    from numba.experimental import jitclass
"""
CHAOS = """
    @njit(nogil={nogil})
    def chaos(n):
        x = 0.5
        for _ in range(n):
            x = 3.9 * x * (1 - x)
        return x

    chaos(1)
    threads = [threading.Thread(target=chaos, args=[100_000_000]) for _ in range(2)]
    for thread in threads:
        thread.start()
        if {joins_each}:
            thread.join()
    for thread in threads:
        thread.join()
"""


def findings(here):
    rows = here.rows("findings")
    return {(r["kind"], r["name"]) for r in rows if r["kind"] in ("gil", "short_parallel_loop")}


def test_a_program_that_is_no_faster_in_parallel(here):
    here.copy_programs()
    program = (here.path / "no_faster_in_parallel.py").read_text()
    here.write("script.py", program.replace("200_000", "20_000").replace("20_000_0", "50_000_0"))
    # OpenMP's threads spin while they wait, which takes minutes if other tests have the cores.
    here.run("script.py", env={"NUMBA_THREADING_LAYER": "workqueue", "NUMBA_NUM_THREADS": "2"})
    assert findings(here) == {("short_parallel_loop", "tiny_loop"), ("gil", "holds_the_gil")}
    [loop] = here.rows("parallel")
    assert loop["launch_ns"] > loop["wall_ns"] / 2
    assert loop["speedup"] == pytest.approx(loop["thread_ns"] / loop["wall_ns"])


@pytest.mark.parametrize(
    ("nogil", "joins_each", "take_turns"),
    [(False, False, True), (True, False, False), (False, True, False)],
)
def test_threads_take_turns_only_if_they_were_to_run_together(here, nogil, joins_each, take_turns):
    here.profile(HEADER + CHAOS.format(nogil=nogil, joins_each=joins_each))
    assert findings(here) == ({("gil", "chaos")} if take_turns else set())


@pytest.mark.parametrize("waits_for_each", [False, True])
def test_a_pools_threads_take_turns_only_if_both_have_work(here, waits_for_each):
    source = f"""
    from concurrent.futures import ThreadPoolExecutor
    with ThreadPoolExecutor(1) as first, ThreadPoolExecutor(1) as second:
        for pool in (first, second):
            pool.submit(int).result()
        for pool in (first, second) * 3:
            future = pool.submit(chaos, 50_000_000)
            if {waits_for_each}:
                future.result()
    """
    here.profile(HEADER + CHAOS.partition("    threads =")[0].format(nogil=False) + source)
    assert findings(here) == (set() if waits_for_each else {("gil", "chaos")})


def test_a_long_parallel_loop_is_worth_its_launch(here):
    source = """
    @njit(parallel=True)
    def long_loop(values):
        for i in prange(values.size):
            values[i] = np.sin(values[i])

    values = np.ones(500_000)
    for _ in range(30):
        long_loop(values)
    """
    here.profile(HEADER + source)
    assert not findings(here)
    [loop] = here.rows("parallel")
    assert loop["launches"] == 30
    assert 0 < loop["launch_ns"] < loop["wall_ns"]


def test_the_ways_in_from_python_have_their_own_names(here):
    source = """
    import enum

    @jitclass([("x", float64)])
    class Point:
        def __init__(self, x):
            self.x = x

    class Colour(enum.Enum):
        RED = 1

    @njit
    def slow(colour):
        return colour.value

    @njit
    def fast(n):
        return n

    for i in range(50_000):
        point = Point(x=1.0)
        point.x = point.x + slow(Colour.RED) + fast(i)
    print(point.x)
    """
    here.profile(HEADER + source)
    calls = here.calls()
    assert (calls["Point.__init__"], calls["Point.x"]) == (50_000, 100_001)
    frames = {row["name"]: row["line"] for row in here.rows("program") if "(" in row["name"]}
    assert frames["Point.__init__ (from Python)"] == 11
    assert frames["slow (slow dispatch)"] == 17
    assert "fast (slow dispatch)" not in frames


def test_tracebacks_are_those_of_a_plain_run(here):
    source = """
    import sys, traceback

    @jitclass([])
    class Refuses:
        def __init__(self):
            raise ValueError("no")

    thread = threading.Thread()
    for action in (thread.join, thread.start, thread.start, Refuses):
        try:
            action()
        except (RuntimeError, ValueError):
            traceback.print_exc(file=sys.stdout)
    """
    assert here.profile(HEADER + source).stdout.count("Traceback") == 3
