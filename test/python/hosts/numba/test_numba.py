"""Names, signatures, compilations and threads."""

import functools
import resource


def test_signatures_read_as_a_user_writes_them(here):
    here.profile("""
        import collections
        import numpy as np
        from numba import njit, typed

        @njit
        def accept(value):
            pass

        Point = collections.namedtuple("Point", "x y")
        for value in (
            np.ones((2, 2), np.float32), np.ones((2, 2), order="F"), np.ones((4, 4))[::2],
            np.array(1), True, (1, 2), (np.ones(1), 1j), Point(1, 2.0), typed.List([np.ones(1)]),
            [1], accept, "text", None,
        ):
            accept(value)
    """)
    assert {row["signature"] for row in here.rows("signatures")} == {
        "(float32[:, ::1])",
        "(float64[::1, :])",
        "(float64[:, :])",
        "(int64[()])",
        "(boolean)",
        "(UniTuple(int64, 2))",
        "(Tuple((float64[::1], complex128)))",
        "(Point(int64, float64))",
        "(ListType(float64[::1]))",
        "(reflected List(int64))",
        "(Dispatcher(accept))",
        "(unicode_type)",
        "(none)",
    }
    assert here.calls() == {"accept": 13}
    here.check_times_add_up()


def test_compilations_nest_and_may_fail(here):
    here.profile("""
        import numpy as np
        from numba import TypingError, njit

        @njit
        def inner(values):
            return np.cumsum(values)

        @njit
        def outer(values):
            return inner(values) + inner(values)

        print(outer(np.arange(3)))
        try:
            outer("text")
        except TypingError:
            print("rejected")
    """)
    rows = here.rows("compilations")
    assert [(row["name"], row["depth"], row["error"]) for row in rows] == [
        ("outer", 0, None),
        ("inner", 1, None),
        ("outer", 0, "TypingError"),
        ("inner", 1, "TypingError"),
    ]
    assert rows[0]["total_ns"] == rows[0]["self_ns"] + rows[1]["total_ns"]
    assert set(rows[0]["phases"]) == {"frontend", "optimise", "instrument", "codegen"}


def test_compiling_inside_a_running_function_is_not_its_run_time(here):
    here.write(
        "script.py",
        """
        import time
        from numba import njit, objmode
        from numba.extending import overload

        def slow_to_compile():
            pass

        @overload(slow_to_compile)
        def _():
            time.sleep(0.5)
            return lambda: None

        @njit
        def late():
            slow_to_compile()

        @njit
        def running():
            with objmode():
                late()

        running.compile(())
        start = time.monotonic_ns()
        running()
        open("elapsed", "w").write(str(time.monotonic_ns() - start))
    """,
    )
    here.run("script.py")
    assert here.tree() == {"running": 1, "running/late": 1, "running/late/slow_to_compile": 1}
    functions = here.functions()
    assert functions["late"]["compile_ns"] >= 0.5e9
    accounted = functions["running"]["total_ns"] + functions["late"]["compile_ns"]
    assert accounted <= int((here.path / "elapsed").read_text())
    here.check_times_add_up()


def test_threads_lose_no_call(here):
    here.profile("""
        from concurrent.futures import ThreadPoolExecutor
        from numba import njit

        @njit
        def collatz(n):
            steps = 0
            while n > 1:
                n = 3 * n + 1 if n % 2 else n // 2
                steps += 1
            return steps

        @njit("int64(int64)", nogil=True)
        def survey(count):
            return sum([collatz(n) for n in range(count)])

        with ThreadPoolExecutor(4) as pool:
            print(list(pool.map(survey, [100_000] * 8)))
    """)
    assert here.tree() == {"survey": 8, "survey/collatz": 800_000}
    assert here.rows("summary")[0]["jitted_ns"] == 0
    here.check_times_add_up()


def test_other_decorators_keep_their_results_and_names(here):
    here.profile(
        """
        import numpy as np
        from numba import cfunc, float64, guvectorize, jit, njit, prange, vectorize
        from numba.experimental import jitclass

        @vectorize(["float64(float64)"])
        def double(x):
            return 2 * x

        @guvectorize(["float64[:], float64[:]"], "(n)->()")
        def row_sum(row, out):
            out[0] = row.sum()

        @cfunc("float64(float64)")
        def callback(x):
            return x + 1

        @njit
        def term(i):
            return i % 3

        @njit(parallel=True)
        def spread(count):
            total = 0
            for i in prange(count):
                total += term(i)
            return total

        @jitclass([("value", float64)])
        class Cell:
            def __init__(self):
                self.value = 0

            def bump(self):
                self.value += 1

        @jit(forceobj=True)
        def in_python(count):
            total = 0
            for i in range(count):
                total += term(i)
            return str(total)

        cell = Cell()
        cell.bump()
        print(double(np.ones(7)), row_sum(np.ones((5, 2))), callback.ctypes(1), spread(1000))
        print(cell.value, in_python(10))
        """,
        "--min-size=0",
    )
    assert here.calls() == {
        "double": 7,
        "row_sum": 5,
        "callback": 1,
        "term": 1010,
        "spread": 1,
        "Cell.__init__": 1,
        "Cell.bump": 1,
        "Cell.value": 1,
        "in_python": 1,
    }
    here.check_times_add_up()


def test_failure_to_instrument_is_a_warning(here):
    here.write(
        "script.py",
        """
        import jitscope
        from jitscope._ffi import bridge
        from numba import njit

        def fail(module):
            raise jitscope.Error("out of order")

        bridge.Module.write = fail
        print(njit(lambda x: x + 1)(1))
        """,
    )
    assert here.run("script.py").stdout == "2\n"
    assert here.warnings() == ["could not instrument <lambda>: out of order"]
    assert here.functions()["<lambda>"]["skipped"] == "instrumentation failed"


def test_recursion_that_fits_the_stack_still_fits(here):
    here.write(
        "script.py",
        """
        import sys
        from numba import njit

        @njit
        def descend(n, a, b):
            if n == 0:
                return 0.0
            return descend(n - 1, b, a) * a + descend(n - n, a, b)

        print(descend(int(sys.argv[1]), 0.5, 0.25))
    """,
    )
    limit_stack = functools.partial(resource.setrlimit, resource.RLIMIT_STACK, (2**22, 2**26))
    fits, overflows = 10_000, 330_000
    while overflows - fits > 3_000:
        depth = (fits + overflows) // 2
        result = here.python("script.py", str(depth), status=None, preexec_fn=limit_stack)
        fits, overflows = (depth, overflows) if result.returncode == 0 else (fits, depth)
    here.run("script.py", str(fits), preexec_fn=limit_stack)
    assert here.calls() == {"descend": 2 * fits + 1}


def test_hooks_do_not_use_up_the_recursion_limit(here):
    here.profile("""
        import inspect, sys
        from numba import njit
        from numba.extending import overload

        def measure():
            pass

        @overload(measure)
        def _():
            room.append(sys.getrecursionlimit() - len(inspect.stack(0)))
            return lambda: None

        def wrap(callee):
            return njit(lambda: callee())

        room, chain = [], measure
        for _ in range(5):
            chain = wrap(chain)
        chain()
        open("room", "a").write(f"{room[0]} ")
        print(sys.getrecursionlimit())
    """)
    profiled, plain = map(int, (here.path / "room").read_text().split())
    assert profiled >= plain


def test_hooked_methods_take_keywords(here):
    here.profile("""
        from numba import njit
        add_one = njit(lambda x: x + 1)
        print(add_one.compile(sig="int64(int64)")(1))
    """)
    assert len(here.rows("compilations")) == 1


def test_stubs_and_restarts_belong_to_the_users_function(here):
    here.profile("""
        from numba import literally, njit
        from numba.experimental import jitclass

        @jitclass([])
        class Empty:
            def __init__(self):
                pass

        @njit
        def fixed(n):
            return literally(n)

        Empty()
        print(fixed(3))
    """)
    rows = here.rows("compilations")
    assert {row["name"] for row in rows} == {"Empty.__init__", "fixed"}
    assert not any(row["error"] for row in rows)
