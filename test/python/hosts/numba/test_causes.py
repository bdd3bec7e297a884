"""Why each compilation happened, why the cache did not serve, and what is worth changing."""

import os

import pytest

HEADER = """
    import numpy as np
    from numba import njit
"""
KINDS = {"never_called", "defined_again", "cache_miss", "compile_time"}

#: keeps_compiling.py, once its author has taken the advice.
MENDED = """
    @njit(cache=True)
    def scaled(values, factor):
        return (values * factor).sum()

    @njit(cache=True)
    def half(x):
        return x / 2

    @njit(cache=True)
    def apply(values):
        return np.array([half(value) for value in values])

    @njit
    def unused(values):
        return np.median(values)

    data = np.ones(100)
    for _ in range(8):
        scaled(data, 2.0)
    apply(data)
"""


def findings(here):
    return {(r["kind"], r["name"]): r for r in here.rows("findings") if r["kind"] in KINDS}


def explained(here):
    rows = [row for row in here.rows("compilations") if not row["part"]]
    return [(row["name"], row["cause"], row["cache_reason"]) for row in rows]


def test_a_program_that_keeps_compiling(here):
    here.copy_programs()
    for _ in range(2):
        summary = " ".join(here.run("keeps_compiling.py").stderr.split())
        found = findings(here)
        assert found.keys() - {("compile_time", "make.<locals>.scaled")} == {
            ("defined_again", "make.<locals>.scaled"),
            ("cache_miss", "apply"),
            ("never_called", "unused"),
        }
    assert "was compiled 8 times" in summary
    assert "make defined it again at keeps_compiling.py:15" in summary
    assert "its argument `function` is a function" in summary
    assert "unused was compiled for its declared signatures, and never called" in summary

    rows = here.rows("compilations")
    times = {name: [r["self_ns"] for r in rows if r["name"] == name] for _, name in found}
    assert found["never_called", "unused"]["cost_ns"] == sum(times["unused"])
    assert found["cache_miss", "apply"]["cost_ns"] == sum(times["apply"])
    closure = "make.<locals>.scaled"
    assert found["defined_again", closure]["cost_ns"] == sum(times[closure][1:])


def test_nothing_is_said_of_its_twin(here):
    for _ in range(2):
        here.profile(HEADER + MENDED)
        assert not findings(here)


def test_a_callee_that_never_runs_would_be_compiled_anyway(here):
    source = """
    @njit("float64(float64[:])")
    def fallback(values):
        return np.sort(values)[0]

    @njit("float64(float64[:])")
    def helper(values):
        return np.cumsum(values)[0]

    @njit("float64(float64[:])")
    def unused(values):
        return np.median(values) + helper(values)

    @njit
    def used(values):
        return fallback(values) if len(values) > 5 else 0.0

    used(np.ones(3))
    """
    here.profile(HEADER + source)
    assert {name for kind, name in findings(here) if kind == "never_called"} == {"unused", "helper"}


def test_numbas_own_functions_are_no_saving_if_another_needs_them(here):
    source = """
    @njit("float64(float64[::1])")
    def unused(values):
        return np.sort(values)[0]

    @njit("float64(float64)")
    def small(x):
        return x + 1

    @njit
    def used(values):
        return np.sort(values)[1]

    @njit("float64(float64[::1])")
    def alone(values):
        return np.median(values)

    used(np.ones(3))
    """
    here.profile(HEADER + source)
    found, rows = findings(here), here.functions()
    saved = {name: row["cost_ns"] for (kind, name), row in found.items() if kind == "never_called"}
    assert saved.get("unused", 0) < rows["unused"]["compile_ns"] / 2
    assert saved["alone"] > rows["alone"]["compile_ns"] / 2
    assert saved["small"] == rows["small"]["compile_ns"]

    here.write("script.py", HEADER + source + "import os; os._exit(0)")
    here.run("script.py")
    assert "never_called" not in {kind for kind, _ in findings(here)}


def test_different_functions_of_one_name_are_not_defined_again(here):
    source = """
    def apply(inner):
        return njit(lambda x: inner(x))

    def zeros(kind):
        return njit(lambda x: np.zeros(3, kind))

    pair = njit(lambda x: x + 1), njit(lambda x: x * x)
    for function in (*pair, *map(apply, pair), *map(zeros, [np.float32, np.int64])):
        function(1.0)
    """
    here.profile(HEADER + source)
    assert [cause for _, cause, _ in explained(here)] == ["first call"] * 6


def test_a_function_inside_a_captured_tuple_misses_the_cache(here):
    source = """
    def make(steps):
        @njit(cache=True)
        def run(values):
            return steps[0](np.cumsum(values)[0])
        return run

    make((njit(lambda x: x),))(np.ones(3))
    """
    here.profile(HEADER + source)
    assert "it captures `steps`" in findings(here)["cache_miss", "make.<locals>.run"]["advice"]


def test_each_cause(here):
    source = """
    @njit("int64(int64)")
    def declared(n):
        return n

    @njit
    def callee(n):
        return n + 1

    @njit
    def caller(n):
        return callee(n)

    def body(n):
        return n

    caller(1), callee(1.0), declared(1)
    for _ in range(2):
        njit(body)(1)
    njit(body, nogil=True)(1)
    """
    here.profile(HEADER + source)
    assert [(name, cause) for name, cause, _ in explained(here)] == [
        ("declared", "declared signature"),
        ("caller", "first call"),
        ("callee", "needed by its caller"),
        ("callee", "new signature"),
        ("body", "first call"),
        ("body", "<module> defined it again at script.py:22"),
        ("body", "first call"),
    ]
    assert {why for *_, why in explained(here)} == {"no cache=True"}


def test_each_reason_for_a_miss(here):
    source = """
    import sys

    def make(step):
        @njit(cache=True)
        def add(n):
            return n + step
        return add

    make(int(sys.argv[1]))(eval(sys.argv[2]))
    """

    def why(*arguments):
        here.run("script.py", *arguments)
        [(_, _, reason)] = explained(here)
        return reason

    here.write("script.py", HEADER + source)
    here.python("script.py", "1", "1")
    assert why("1", "1").startswith("not in jitscope's cache yet")
    assert not findings(here)
    assert why("1", "1") is None
    assert why("1", "1.0") == "not in the cache yet"
    assert why("2", "1") == "it was cached with other captured values"
    for edited in (source + "pass", "\n\n" + source):
        here.write("script.py", HEADER + edited)
        assert why("1", "1") == "its source file has changed since it was cached"


OBSTACLES = {
    "nothing": ("", "return n", "1"),
    "a function argument": ("helper = njit(cache=CACHE)(lambda: 1)", "return n()", "helper"),
    "a large global": ("TABLE = np.ones(500_000)", "return TABLE[n]", "1"),
    "a pointer": (
        "import ctypes; labs = ctypes.CDLL(None).labs; labs.argtypes = [ctypes.c_long]",
        "return labs(n)",
        "1",
    ),
    "a jitclass argument": (
        "from numba.experimental import jitclass; import cell; Cell = jitclass([])(cell.Cell)",
        "return 1",
        "Cell()",
    ),
}


@pytest.mark.parametrize("obstacle", OBSTACLES)
def test_the_cache_is_advised_only_where_numba_then_hits_it(here, obstacle):
    before, body, argument = OBSTACLES[obstacle]
    source = f"""
    import sys
    CACHE = len(sys.argv) > 1
    {before}

    @njit(cache=CACHE)
    def work(n):
        np.sort(np.ones(3))
        {body}

    work({argument})
    print(bool(work.stats.cache_hits))
    """
    here.write("cell.py", "class Cell:\n    def __init__(self):\n        pass\n")
    here.profile(HEADER + source)
    is_advised = ("compile_time", "work") in findings(here)
    here.python("script.py", "cached")
    assert here.python("script.py", "cached").stdout == f"{is_advised}\n"
    assert is_advised == (obstacle == "nothing")


def test_installed_code_is_summed_and_left_to_its_maintainers(here):
    unused = "".join(
        f"""
    @njit("float64(float64[:])")
    def unused_{number}(values):
        return (values + {number}).sum()
    """
        for number in range(3)
    )
    here.write("site-packages/library/__init__.py", HEADER + unused)
    here.env["PYTHONPATH"] = os.pathsep.join(["site-packages", here.env.get("PYTHONPATH", "")])
    summary = " ".join(here.profile("import library").stderr.split())
    assert "and 2 more in library were compiled for declared signatures" in summary
    found = findings(here)
    assert found.keys() == {("never_called", f"unused_{number}") for number in range(3)}
    for row in found.values():
        assert row["package"] == "library"
        assert row["advice"].startswith("For the maintainers of library: ")


def test_a_second_look_compiles_nothing(here):
    source = """
    @njit(cache=True)
    def spin(n):
        x = 0.5
        for _ in range(n):
            x = 3.9 * x * (1 - x)
        return x

    spin(100_000_000)
    """
    here.write("script.py", HEADER + source)
    here.run("script.py")
    for option in ("--timeline", "--lines", "--explain"):
        here.run(option, "script.py")
        assert [row["cache"] for row in here.rows("compilations")] == ["hit"]
    slowest = max(here.rows("lines"), key=lambda row: row["time_ns"] or 0)
    assert slowest["source"].strip() == "x = 3.9 * x * (1 - x)"
    assert [row["line"] for row in here.rows("loops")] == [8]
