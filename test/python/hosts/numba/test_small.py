"""Small functions have no probe, and their callers count them."""

import pstats
import signal
import subprocess

import pytest

HELPERS = """
    import numpy as np
    from numba import njit, prange

    @njit
    def square(x):
        return x * x

    @njit
    def norm(x, y):
        return square(x) + square(y)

    @njit
    def checked(x):
        if x == 700:
            raise ValueError
        return x

    @njit
    def rare(x):
        return x + 1

    @njit
    def every_time(values):
        total = 0.0
        for value in values:
            total += norm(value, 1.0)
        return total

    @njit
    def sometimes(n):
        steps = 0
        while n != 1:
            n = 3 * n + 1 if n % 2 else rare(n // 2 - 1)
            steps += 1
            if steps == 90:
                return -1
        return steps

    @njit
    def until_it_raises(n):
        total = 0
        for i in range(n):
            total = total * 3 % 1001 + checked(i)
        return total

    @njit
    def catching(n):
        try:
            return until_it_raises(n)
        except Exception:
            return 0

    @njit
    def yielding(n):
        for i in range(n):
            yield rare(i) + sometimes(i + 1)

    @njit
    def recursive(n):
        return rare(n) if n == 0 else recursive(n - 1) + rare(n)

    @njit(parallel=True)
    def side_by_side(values):
        for i in prange(len(values)):
            values[i] = square(values[i])

    values = np.arange(1001.0)
    side_by_side(values)
    print(every_time(values), norm(2.0, 3.0), sum(yielding(10)), recursive(2000))
    print([sometimes(n) for n in range(1, 40)], catching(500), catching(1000))
"""


def test_counts_equal_cprofile(here):
    here.profile("import sys; sys.setrecursionlimit(9000)\n" + HELPERS.replace("\n    ", "\n"))
    here.python("-m", "cProfile", "-o", "stats", "script.py", env={"NUMBA_DISABLE_JIT": "1"})
    stats = pstats.Stats(str(here.path / "stats")).stats
    expected = {name: calls for (_, _, name), (_, calls, *_) in stats.items()}
    rows = here.functions()
    for name in ("square", "norm", "checked", "rare"):
        assert (rows[name]["calls"], rows[name]["skipped"]) == (expected[name], "small")
    assert not rows["square"]["time_measured"]
    assert rows["square"]["self_ns"] == 0
    # Its small callees do not make an estimate of a caller's time.
    assert not rows["every_time"]["self_estimated"]
    tree = here.tree()
    assert (tree["every_time/norm/square"], tree["norm/square"]) == (2002, 2)
    assert tree["catching/until_it_raises/checked"] == 500 + 701
    here.check_times_add_up()


def test_counts_come_from_the_cache_too(here):
    source = HELPERS.partition("    @njit\n    def sometimes")[0].replace(
        "@njit", "@njit(cache=True)"
    )
    here.write("script.py", source + "    every_time(np.ones(10))")
    for _ in range(2):
        here.run("script.py")
        assert here.tree() == {"every_time": 1, "every_time/norm": 10, "every_time/norm/square": 20}
    assert {row["cache"] for row in here.rows("compilations")} == {"hit"}


SUMS = """
    import re
    import numpy as np
    from numba import njit

    @njit(fastmath=True)
    def weigh(x):
        return x * np.float32(1.1)

    @njit(fastmath=True)
    def damp(x):
        return x * x

    @njit(fastmath=True)
    def total(values):
        result = np.float32(0)
        for i in range(len(values)):
            value = weigh(values[i])
            if value > 0.5:
                value = damp(value)
            result += value
        return result

    values = np.random.default_rng(0).random(1_000_003, np.float32)
    print(float(total(values)).hex())
    code = total.inspect_llvm(total.signatures[0])
    print(sorted(re.findall(r"fadd fast (<\\d+ x float>)", code)))
"""


def test_a_count_that_would_change_a_sum_is_left_out(here):
    profiled = here.profile(SUMS)
    assert "x float" in profiled.stdout
    assert here.calls() == {"total": 1, "weigh": 1_000_003, "damp": None}
    assert "not counted: damp" in profiled.stderr


def test_a_small_caller_loses_only_the_callees_that_vary(here):
    here.profile("""
        from numba import njit

        @njit
        def always(x):
            return x + 1

        @njit
        def at_times(x):
            return x * 3

        @njit
        def choose(x):
            return at_times(x) if always(x) % 2 else x

        @njit
        def total(n):
            result = 0
            for i in range(n):
                result += choose(i)
            return result

        print(total(1000))
    """)
    assert here.calls() == {"total": 1, "choose": 1000, "always": 1000, "at_times": None}


def test_a_count_belongs_to_the_region_that_was_open(here):
    here.profile("""
        import jitscope
        from numba import njit

        @njit
        def step(x):
            return x + 1

        @njit
        def work(n):
            x = step(0)
            with jitscope.region("loop"):
                for _ in range(n):
                    x = step(x)
            return step(x)

        print(work(50))
    """)
    assert here.tree() == {"work": 1, "work/step": 2, "work/loop": 1, "work/loop/step": 50}


def test_a_ufunc_counts_its_elements(here):
    here.profile("""
        import numpy as np
        from numba import vectorize

        @vectorize(["float64(float64)"])
        def double(x):
            return 2 * x

        print(double(np.ones(1234)).sum(), double(np.ones(100)[::2]).sum())
    """)
    assert here.calls() == {"double": 1234 + 50}


@pytest.mark.parametrize(
    "body", ["return x + 1", "while x % 4:\n                x += 1\n            return x + 1"]
)
def test_counts_that_are_still_in_registers_are_marked(here, body):
    here.write(
        "script.py",
        f"""
        from numba import njit

        @njit
        def step(x):
            {body}

        @njit
        def spin(n):
            x = 0
            for i in range(n):
                x = (x * 31 + step(x ^ i)) % 1000003
            return x

        spin(5000)
        print("ready", flush=True)
        spin(10**15)
        """,
    )
    process = here.start("script.py")
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(1)
    process.send_signal(signal.SIGTERM)
    process.communicate()
    row = here.functions()["step"]
    assert row["calls"] is None
    assert row["calls_seen"] >= 5000


def test_a_count_stays_out_of_a_loop_that_a_caller_may_vectorise(here):
    here.profile("""
        import numpy as np
        from numba import njit

        @njit(fastmath=True)
        def damp(x):
            return x * x

        @njit(fastmath=True)
        def strided(values, step):
            result, i = np.float32(0), np.uint64(0)
            while i != np.uint64(len(values)):
                value = values[i]
                result += damp(value) if value > 0.5 else value
                i += np.uint64(step)
            return result

        @njit(fastmath=True)
        def total(values):
            return strided(values, 1)

        print(float(total(np.random.default_rng(0).random(1_000_003, np.float32))).hex())
    """)
    assert here.calls()["damp"] is None


SPINNING = """
    import threading, time
    import numpy as np
    from numba import njit, objmode

    @njit
    def step(x):
        return x + 1

    @njit(nogil=True)
    def spin(flags):
        x = 0
        while not flags[0]:
            flags[1] = x = (x * 31 + step(x)) % 1000003
            np.random.random()
        return x
"""


def test_a_profile_that_begins_in_a_loop_says_so(here):
    source = """
    import jitscope

    flags = np.ones(2, np.int64)
    with jitscope.profile():
        spin(flags)
    flags[:] = 0
    thread = threading.Thread(target=spin, args=[flags])
    thread.start()
    while not flags[1]:
        time.sleep(0.01)
    with jitscope.profile() as profile:
        flags[0] = 1
        thread.join()
    profile.save("profile.jitscope")
    """
    here.python(here.write("script.py", SPINNING + source))
    assert any("may include earlier iterations" in each for each in here.warnings())


def test_counts_are_marked_while_a_loop_waits_for_the_compiler(here):
    source = """
    import os, signal
    from numba.extending import overload

    def stop():
        pass

    @overload(stop)
    def stop_while_compiling():
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(60)

    @njit
    def compiled_late():
        stop()

    @njit
    def work(n):
        x = 0
        for _ in range(n):
            x = step(x) * 31 % 1000003
        if n == 100:
            with objmode():
                compiled_late()
        return x

    work(10), work(100)
    """
    here.run(here.write("script.py", SPINNING + source), status=-signal.SIGTERM)
    assert here.calls()["step"] is None
