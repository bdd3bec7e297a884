import json
from collections import Counter

import pytest

PROGRAM = """
import gc, time
import numpy as np
from numba import njit, prange
import jitscope

@njit
def spin(ns):
    start = jitscope.now()
    while jitscope.now() - start < ns:
        pass

@njit
def first(values):
    spin(10_000)

@njit
def second(values):
    spin(10_000)

@njit
def both(values):
    first(values)
    with jitscope.region("between"):
        start = jitscope.now()
        while jitscope.now() - start < 300_000:
            pass
    second(values)

@njit(parallel=True)
def spread():
    for i in prange(8):
        spin(10_000)

def nap():
    time.sleep(0.002)

values = [1.0] * 1000
for _ in range(20):
    first(values)
    nap()
    with jitscope.region("tidy"):
        time.sleep(0.001)
    second(values)
gc.collect()
for _ in range(5):
    both(values)
spread()
"""


def gaps(here):
    return {(row["from"], row["to"], row["within"]): row for row in here.rows("gaps")}


def slices(here):
    trace = json.loads(here.jitscope("export", "--to", "chrome").stdout)["traceEvents"]
    found = [event for event in trace if event["ph"] == "X"]
    for event in found:
        event["start"] = round(event["ts"] * 1000)
        event["end"] = event["start"] + round(event["dur"] * 1000)
    return found


def test_gaps_say_what_filled_them(here):
    here.profile(PROGRAM, "--timeline")
    rows = gaps(here)
    assert {key: row["count"] for key, row in rows.items()} == {
        ("first", "second", None): 20,
        ("second", "first", None): 19,
        ("second", "both", None): 1,
        ("both", "both", None): 4,
        ("both", "spread", None): 1,
        ("first", "second", "both"): 5,
    }
    for row in rows.values():
        parts = [row[f"{part}_ns"] for part in ("gc", "compile", "boxing", "dispatch", "other")]
        named = [*row["regions"].values(), *row["python"].values()]
        assert sum(parts) + sum(named) == row["total_ns"]
        assert 0 < row["floor_ns"] < row["p50_ns"] <= row["p95_ns"] <= row["total_ns"]

    outer = rows["first", "second", None]
    functions = here.functions()
    assert outer["p50_ns"] >= 3e6
    assert outer["other_ns"] + sum(outer["python"].values()) >= 20 * 2e6
    assert outer["python"]["nap"] > 0 and outer["python_estimated"]
    assert outer["regions"] == {"tidy": functions["tidy"]["total_ns"]}
    assert outer["boxing_ns"] > 0 < outer["dispatch_ns"]
    compiled = next(row for row in here.rows("compilations") if row["name"] == "second")
    assert outer["compile_ns"] + outer["gc_ns"] >= compiled["total_ns"] >= outer["compile_ns"] > 0
    assert rows["second", "both", None]["gc_ns"] > 0
    inner = rows["first", "second", "both"]
    assert inner["regions"] == {"between": functions["between"]["total_ns"]}
    assert inner["p50_ns"] >= 300_000
    assert "The floor is" in here.jitscope("report", "--view", "gaps").stdout


def test_python_functions_are_named_on_request(here):
    here.profile(PROGRAM, "--python-functions")
    named = gaps(here)["first", "second", None]["python"]
    assert named["nap"] >= 20 * 2e6
    assert named["time.sleep"] >= 20 * 1e6


def test_the_trace_has_every_call_on_one_clock(here):
    here.profile(PROGRAM, "--timeline")
    found = slices(here)
    calls = Counter(event["name"] for event in found if event["cat"] in ("call", "region"))
    assert calls == here.calls()
    assert {"compile first", "frontend", "codegen", "garbage collection", "parallel work"} <= {
        event["name"] for event in found
    }

    lengths = Counter()
    open_by_track = {}
    for event in found:
        lengths[event["name"], event["cat"]] += event["end"] - event["start"]
        around = open_by_track.setdefault(event["tid"], [])
        while around and around[-1]["end"] <= event["start"]:
            around.pop()
        assert (
            not around or around[-1]["start"] <= event["start"] <= event["end"] <= around[-1]["end"]
        )
        if event["name"] == "frontend":
            assert around[-1]["name"].startswith("compile ")
        around.append(event)
    assert lengths["both", "wrapper"] == here.functions()["both"]["total_ns"]


def test_a_full_buffer_keeps_outermost_calls_and_counts_its_losses(here):
    here.profile(
        """
        import jitscope
        from numba import njit

        @njit
        def slow():
            start = jitscope.now()
            while jitscope.now() - start < 5500:
                pass

        @njit
        def hot(i):
            return i + 1

        @njit
        def many(n):
            total = 0
            for i in range(n):
                slow()
                total += hot(i)
            return total

        @njit
        def after():
            pass

        many(30_000)
        for _ in range(20_000):
            after()
        """,
        "--timeline-size=1",
        "--include=hot",
    )
    calls = here.calls()
    assert calls == {"many": 1, "slow": 30_000, "hot": 30_000, "after": 20_000}
    [summary] = here.rows("summary")
    assert summary["timeline_bytes"] == 1 << 20
    parts = [summary[f"timeline_{part}"] for part in ("calls", "dropped", "untimed")]
    assert min(parts) > 0
    assert sum(parts) == sum(calls.values())
    assert "inner calls" in here.warnings()[0]

    rows = gaps(here)
    assert rows["after", "after", None]["count"] > 5000
    # Once hot's calls have no spans, two calls of slow only seem to be neighbours.
    assert ("slow", "slow", "many") not in rows


def test_calls_that_were_counted_before_are_kept_by_a_later_timeline(here):
    here.write(
        "script.py",
        """
        import gc, sys
        import jitscope
        from numba import njit

        @njit
        def short():
            pass

        for options in ({}, {"timeline": True}, {}, {"python_functions": True}):
            with jitscope.profile(**options) as p:
                for _ in range(5000):
                    short()
            assert p.rows()[0]["calls"] == 5000
            if options:
                assert [row["count"] for row in p.rows("gaps")] == [4999]
            assert not gc.callbacks and sys.getprofile() is None
        """,
    )
    here.python("script.py")


@pytest.mark.parametrize("command", [("report", "--view", "gaps"), ("export", "--to", "chrome")])
def test_a_profile_without_a_timeline_says_how_to_get_one(here, command):
    here.profile("")
    assert "record it with --timeline" in here.jitscope(*command, status=2).stderr


def test_a_size_of_nothing_is_refused(here):
    assert "at least 1" in here.run("--timeline-size=0", here.write("a.py", ""), status=2).stderr
