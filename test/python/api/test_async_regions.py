"""Each asyncio task has regions of its own."""

import json

import pytest

PROGRAM = """
import asyncio, json, time
import jitscope
from jitscope import region

bounds = {}

async def job(name, seconds, times=1):
    before = time.monotonic_ns()
    with region(name):
        start = time.monotonic_ns()
        for _ in range(times):
            await asyncio.sleep(seconds / times)
            work()
        inside = time.monotonic_ns() - start
    bounds[name] = inside, time.monotonic_ns() - before

def work():
    with region("work"):
        pass
"""


def run(here, source, *options):
    here.write("body.py", source)
    body = (here.path / "body.py").read_text()
    here.write("script.py", f"{PROGRAM}{body}\nprint(json.dumps(bounds))")
    return json.loads(here.run(*options, "script.py").stdout)


def check_times(here, bounds):
    # The runtime's clock may be a few microseconds from the system's.
    for name, (least, most) in bounds.items():
        assert least - 10_000 < here.functions()[name]["total_ns"] < most + 10_000


def test_tasks_do_not_nest_and_each_has_its_own_time_and_calls(here):
    bounds = run(
        here,
        """
        from numba import njit
        work = njit("f8()")(lambda: 1.0)

        async def unnamed():
            for _ in range(7):
                await asyncio.sleep(0.01)
                work()

        async def main():
            await asyncio.gather(job("fetch", 0.2, 3), job("store", 0.3, 5), unnamed())

        before = time.monotonic_ns()
        with region("serve"):
            asyncio.run(main())
        bounds["serve"] = bounds["store"][0], time.monotonic_ns() - before
        work()
        """,
        "--timeline",
    )
    assert here.tree() == {
        "serve": 1,
        "fetch": 1,
        "fetch/<lambda>": 3,
        "store": 1,
        "store/<lambda>": 5,
        "serve/<lambda>": 7,
        "<lambda>": 1,
    }
    assert here.warnings() == []
    check_times(here, bounds)
    events = json.loads(here.jitscope("export", "--to=chrome").stdout)["traceEvents"]
    for name, (least, most) in bounds.items():
        [length] = [event["dur"] * 1000 for event in events if event["name"] == name]
        assert least - 10_000 < length < most + 10_000


def test_many_tasks_cancelled_tasks_and_one_that_never_ends(here):
    run(
        here,
        """
        async def nested():
            with region("outer"):
                await job("inner", 0.01, 2)

        async def main():
            await asyncio.gather(*(nested() for _ in range(3000)))
            try:
                await asyncio.wait_for(job("cancelled", 60), 0.01)
            except asyncio.TimeoutError:
                pass

        loop = asyncio.new_event_loop()
        forever = loop.create_task(job("forever", 60))
        loop.run_until_complete(main())
        work()
        time.sleep(0.2)
        """,
    )
    assert here.tree() == {
        "outer": 3000,
        "outer/inner": 3000,
        "outer/inner/work": 6000,
        "cancelled": 1,
        "forever": 1,
        "work": 1,
    }
    assert here.warnings() == []
    assert here.functions()["inner"]["total_ns"] > 3000 * 10_000_000
    assert here.functions()["forever"]["total_ns"] > 200_000_000


def test_a_loop_inside_a_task_returns_to_its_region(here):
    run(
        here,
        """
        import nest_asyncio2
        from numba import njit

        # Unlike a region, a jitted call cannot ask which task is running.
        @njit("f8()")
        def work():
            return 1.0

        async def cell():
            nest_asyncio2.apply()
            with region("cell"):
                work()
                asyncio.get_running_loop().run_until_complete(job("inner", 0.01))
                work()

        asyncio.run(cell())
        """,
    )
    assert here.tree() == {"cell": 1, "cell/work": 2, "inner": 1, "inner/work": 1}


@pytest.mark.parametrize("waits", [True, False])
def test_uvloop_keeps_regions_apart_and_warns_of_calls(here, waits):
    bounds = run(
        here,
        f"""
        import uvloop

        async def main():
            work()
            if {waits}:
                await asyncio.gather(job("fetch", 0.02), job("store", 0.03))

        uvloop.run(main())
        """,
    )
    inside = {"fetch": 1, "fetch/work": 1, "store": 1, "store/work": 1}
    assert here.tree() == {"work": 1, **(inside if waits else {})}
    assert ["wrong region" in each for each in here.warnings()] == [True] * waits
    check_times(here, bounds)
