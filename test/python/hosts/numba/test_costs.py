"""Costs outside a function's body, and the findings about them."""

import json

import pytest

ARRAYS = """
    import numpy as np
    from numba import njit, stencil

    @njit
    def scratch(n):
        return np.zeros(n)

    @stencil
    def smooth(values):
        return values[-1] + values[1]

    @njit
    def solve(n):
        total = 0.0
        for _ in range(n):
            values = scratch(100)
            total += np.sort(values)[0] + np.dot(values, values)
        return total

    print(solve(3), solve(4), smooth(np.ones(4)))
"""


def test_options_are_off_by_default(here):
    here.profile(ARRAYS)
    assert here.calls() == {"solve": 2, "scratch": 7, "smooth": 1}
    solve = here.functions()["solve"]
    assert solve["dispatch_ns"] is solve["allocations"] is None
    assert 0 < solve["boxing_ns"] < solve["self_ns"]


def test_internals(here):
    here.profile(ARRAYS, "--internals")
    tree = here.tree()
    assert tree["solve/np.sort"] == tree["solve/np.dot"] == 7


def test_allocations_equal_numbas_own_statistics(here):
    statistics = """
    from numba.core.runtime import rtsys
    before = rtsys.get_allocation_stats().mi_alloc
    solve(5)
    print(rtsys.get_allocation_stats().mi_alloc - before)
    """
    here.env["NUMBA_NRT_STATS"] = "1"
    in_five_rounds = int(here.profile(ARRAYS + statistics, "--allocations").stdout.split()[-1])
    functions = here.functions()
    assert (functions["scratch"]["allocations"], functions["scratch"]["allocated_bytes"]) == (
        12,
        9600,
    )
    assert (functions["solve"]["allocations"] + 12) * 5 == in_five_rounds * 12


def test_no_allocations_reads_zero_when_they_are_counted(here):
    here.profile("import numba; print(numba.njit(lambda: 1)())", "--allocations")
    assert here.functions()["<lambda>"]["allocations"] == 0


def test_dispatch_is_not_jitted_time(here):
    source = """
        import time
        from numba import njit, types

        class SlowToType(int):
            @property
            def _numba_type_(self):
                time.sleep(0.05)
                return types.int64

        slow, quick = njit(lambda x: x),\\
            njit(lambda x: x + 1)
        for _ in range(5):
            print(slow(SlowToType(1)), quick(1))
    """
    here.profile(source, "--dispatch")
    slow, quick = sorted(here.rows("functions"), key=lambda row: row["line"])
    # The first call's dispatch ends in a compilation, and only what follows that counts.
    assert slow["dispatch_ns"] >= 0.2e9 > 0 < quick["dispatch_ns"]
    assert slow["calls"] == quick["calls"] == 5
    here.check_times_add_up()


def test_a_reflected_list_is_blamed(here):
    result = here.profile("""
        from numba import njit

        @njit
        def first(items):
            return items[0]

        items = list(range(1000))
        print(sum(first(items) for _ in range(200)))
    """)
    assert "boxing and unboxing" in result.stderr
    assert "reflected list" in result.stderr
    [boxing] = [row for row in here.rows("findings") if row["kind"] == "boxing"]
    assert boxing["cost_ns"] == here.functions()["first"]["boxing_ns"]


def test_compilations_are_reported_as_they_happen(here):
    source = """
        import sys, jitscope
        from numba import njit

        events = []
        with jitscope.profile(on_compile=events.append):
            identity = njit(lambda x: x)
            identity(1)
            print("between", file=sys.stderr)
            identity(1.0)
        assert [event["reason"] for event in events] == [None, "x: int64 -> float64"]
    """
    lines = here.run("--quiet", "--log-compilations", here.write("script.py", source)).stderr
    first, between, second = lines.splitlines()
    assert first.startswith("jitscope: compiled <lambda>(int64) in ")
    assert between == "between"
    assert second.endswith(" ms; x: int64 -> float64")


MS = 1_000_000


def call(function=0, **figures):
    return {"type": "node", "id": 1, "parent": 0, "function": function, "calls": 1} | figures


def compilation(index=0, function=0, cache="off", time=400 * MS):
    fields = {"id": index, "function": function, "cache": cache, "phases": {"all": time}}
    return {"type": "compilation"} | fields


@pytest.mark.parametrize(
    ("records", "kinds"),
    [
        ([call(exact_ns=500 * MS), compilation()], []),
        ([call(exact_ns=MS), compilation(time=20 * MS)], []),
        ([call(exact_ns=MS), compilation(cache="miss")], []),
        ([call(exact_ns=MS), compilation()], ["compile_time"]),
        ([compilation(cache="uncacheable")], ["uncacheable"]),
        ([compilation(i, i, "miss", 50 * MS) for i in range(4)], ["many_signatures"]),
        ([call(4, calls=100, exact_ns=50 * MS)], ["boxing"]),
        ([call(4, calls=1_000_000, exact_ns=50 * MS)], ["frequent_calls"]),
        ([call(5, launcher=1, exact_ns=500 * MS, imbalance_ns=200 * MS)], ["imbalance"]),
        ([call(5, launcher=1, exact_ns=500 * MS, imbalance_ns=20 * MS)], []),
    ],
)
def test_findings_only_when_they_matter(here, records, kinds):
    roles = ["body"] * 4 + ["entry", "launcher"]
    lines = [
        {"format": "jitscope", "version": 1},
        {"type": "process", "wall_ns": 1000 * MS, "properties": {"host": "numba"}},
        *(
            {"type": "function", "id": i, "name": "f", "signature": f"({i})", "role": role}
            for i, role in enumerate(roles)
        ),
        {"type": "thread", "main": True},
        {"type": "node", "id": 0},
        *records,
        {"type": "end"},
    ]
    here.write("profile.jitscope", "\n".join(map(json.dumps, lines)))
    assert [row["kind"] for row in here.rows("findings")] == kinds
    summary = here.jitscope("report").stdout.splitlines()
    assert sum(line.startswith("* ") for line in summary) == len(kinds)
    assert max(map(len, summary)) <= 80
