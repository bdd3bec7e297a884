import pytest

HEADER = """
import numpy as np
from numba import njit, prange
import jitscope
from jitscope import now, region

@njit
def work(n):
    total = 0.0
    for i in range(n):
        total += np.sqrt(i)
    return total
"""


def profile(here, source, *options):
    here.write("part.py", source)
    return here.profile(HEADER + (here.path / "part.py").read_text(), "--include=work", *options)


def test_python_regions_hold_jitted_calls_and_are_not_jitted_time(here):
    profile(
        here,
        """
        import time

        @region("decorated")
        def twice():
            "Its docstring."
            return work(10) + work(20)

        with region("outer"):
            for label in ("a", "b", "b", 7):
                with jitscope.region("inner", label):
                    time.sleep(0.05)
            print(twice(), twice.__doc__)
        try:
            with region("fails"):
                raise KeyError
        except KeyError:
            work(1)
        """,
    )
    assert here.tree() == {
        "outer": 1,
        "outer/inner": 4,
        "outer/decorated": 1,
        "outer/decorated/work": 2,
        "fails": 1,
        "work": 1,
    }
    labels = {r["signature"]: r["calls"] for r in here.rows("signatures") if r["name"] == "inner"}
    assert labels == {"a": 1, "b": 2, "7": 1}
    functions = here.functions()
    assert functions["inner"]["self_ns"] >= 200e6
    assert here.rows("summary")[0]["jitted_ns"] == functions["work"]["total_ns"]
    assert here.warnings() == []


@pytest.mark.parametrize("options", [(), ("--timeline",), ("--coverage", "--lines")])
def test_every_way_out_closes_a_jitted_region(here, options):
    profile(
        here,
        """
        @njit
        def check(i):
            if i == 2:
                raise ValueError("two")

        @njit
        def leave(n):
            for i in range(n):
                with region("loop"), jitscope.region("both"):
                    if i == 1:
                        continue
                    if i == 3:
                        break
                    if n == 9:
                        return work(3)
            return work(4)

        @njit
        def fail(i):
            with region("doomed"):
                with region("within"):
                    check(i)
                    if i == 3:
                        raise KeyError("three")
                    return 1 // (i - 4)

        @njit
        def catch():
            caught = 0
            for i in range(5):
                with region("stays"):
                    try:
                        with region("tried"):
                            check(i)
                            if i == 3:
                                raise KeyError("three")
                    except Exception:
                        with region("handled"):
                            caught += 1
                    work(5)
            return caught

        print(leave(5), leave(9), catch())
        assert catch() == catch.py_func() == 2
        # Enough to make the calls hot.
        for i in list(range(5)) * 600:
            try:
                fail(i)
            except Exception as error:
                print(type(error).__name__)
        work(1)
        """,
        "--exclude=check",
        *options,
    )
    tree = here.tree()
    assert {path: calls for path, calls in tree.items() if not path.startswith("stays")} == {
        "leave": 2,
        "leave/loop": 5,
        "leave/loop/both": 5,
        "leave/loop/both/work": 1,
        "leave/work": 1,
        "catch": 2,
        "catch/stays": 10,
        "catch/stays/tried": 10,
        "catch/stays/handled": 4,
        "catch/stays/work": 10,
        "fail": 3000,
        "fail/doomed": 3000,
        "fail/doomed/within": 3000,
        "work": 1,
    } | {path: None for path in tree if path.endswith("check")}
    assert not [warning for warning in here.warnings() if "exits" in warning]


def test_several_regions_in_one_try(here):
    profile(
        here,
        """
        @njit
        def check(i):
            if i:
                raise ValueError

        @njit
        def attempt(i):
            try:
                with region("a") as nothing:
                    check(0)
                with jitscope.region("b"):
                    with region("c"):
                        check(i)
            except Exception:
                return 1
            return 0 if nothing is None else 2

        assert (attempt(0), attempt(1)) == (0, 1)
        """,
    )
    assert here.tree() == {
        "attempt": 2,
        "attempt/a": 2,
        "attempt/a/check": 2,
        "attempt/b": 2,
        "attempt/b/c": 2,
        "attempt/b/c/check": 2,
    }
    assert here.warnings() == []


def test_names_and_labels_may_be_known_only_at_run_time(here):
    profile(
        here,
        """
        NAME = "global é"

        @njit
        def run(name, n):
            with region(NAME, label=3):
                for i in range(n):
                    with region(name, i - 1):
                        with region("label", label=name + "€😀"):
                            work(2)

        run("naïve", 2)
        """,
    )
    assert {(row["name"], row["signature"], row["calls"]) for row in here.rows("signatures")} == {
        ("run", "(unicode_type, int64)", 1),
        ("global é", "3", 1),
        ("naïve", "-1", 1),
        ("naïve", "0", 1),
        ("label", "naïve€😀", 2),
        ("work", "(Literal[int](2))", 2),
    }


def test_regions_in_parallel_loops_generators_and_inlined_functions(here):
    profile(
        here,
        """
        @njit(parallel=True)
        def spread(n):
            results = np.zeros(n)
            with region("around"):
                for i in prange(n):
                    with region("each"):
                        results[i] = work(i)
            return results[-1]

        @njit
        def produce():
            for i in range(3):
                with region("until yield"):
                    yield work(i)

        @njit(inline="always")
        def pasted():
            with region("pasted in"):
                return work(2)

        def make():
            from jitscope import region as captured

            @njit
            def twice():
                with captured("closure"):
                    return pasted() + pasted()

            return twice

        print(spread(50), list(produce()), make()())
        """,
    )
    tree = here.tree()
    assert tree["spread/around/each/work"] == tree["spread/around/each"] == 50
    assert tree["produce/until yield/work"] == 3
    assert tree["make.<locals>.twice/closure/pasted in/work"] == 2
    assert here.warnings() == []


def test_cached_code_with_a_region_and_the_clock_runs_in_a_plain_process(here):
    here.write(
        "script.py",
        """
        import time
        import jitscope
        from numba import njit

        @njit(cache=True)
        def wait(ns):
            with jitscope.region("waiting"):
                start = jitscope.now()
                while jitscope.now() - start < ns:
                    pass
            return start

        before = time.monotonic_ns()
        start = wait(2_000_000)
        assert before <= start <= jitscope.now() - 2_000_000
        print(sum(wait.stats.cache_hits.values()), "libjitscope" in open("/proc/self/maps").read())
        """,
    )
    for hits in (0, 1):
        assert here.run("script.py").stdout == f"{hits} True\n"
        assert here.tree() == {"wait": 1, "wait/waiting": 1}
        assert here.functions()["waiting"]["self_ns"] >= 2_000_000
        assert here.python("-Werror", "script.py").stdout == f"{hits} False\n"


def test_a_function_compiled_earlier_gains_its_regions(here):
    here.write(
        "script.py",
        HEADER
        + """
@njit
def outer():
    with region("late"):
        work(3)

outer()
with jitscope.profile(min_size=0) as p:
    outer()
outer()
p.save("profile.jitscope")
""",
    )
    here.python("script.py")
    assert here.tree() == {"outer": 1, "outer/late": 1, "outer/late/work": 1}


def test_numbas_own_with_blocks_still_work_beside_regions(here):
    profile(
        here,
        """
        from numba import objmode

        @njit
        def mixed():
            with region("around"):
                with objmode(y="int64"):
                    y = int("4" * 2)
                return y + work(2)

        print(mixed())
        """,
    )
    assert here.tree()["mixed/around/work"] == 1


def test_misuse_is_named(here):
    result = profile(
        here,
        """
        @njit
        def bad():
            with region("x", 1.5):
                pass

        def generate():
            with region("suspended"):
                yield

        for attempt in (bad, lambda: region(3), lambda: region("x")(generate)):
            try:
                attempt()
            except Exception as error:
                print(next(line for line in str(error).splitlines() if "a region" in line))

        with region("holder"):
            next(started := generate())
        next(started, None)
        work(1)
        """,
    )
    assert result.stdout.splitlines() == [
        "a region's label must be a str or an int here, not float64",
        "a region's name must be a str, not int",
        "a region cannot decorate a generator or a coroutine; use it inside",
    ]
    assert here.tree() == {"holder": 1, "holder/suspended": 1, "work": 1}
    assert "suspended was cut short" in here.warnings()[0]
