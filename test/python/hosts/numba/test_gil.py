"""Waiting for the GIL is not boxing."""

import json

from browser import open_page
from written import write_profile

# Another thread takes the lock as soon as a call lets go of it, and then keeps it for HOLD_NS, by
# sleeping in a C function that ctypes calls with the lock held. The jitted code does not go on
# until that thread has it, so the wait does not depend on the scheduler.
PROGRAM = """
    import ctypes, sys, threading, time
    import numpy as np
    from numba import guvectorize, njit, objmode

    flags = np.zeros(2, np.int32)
    libc, locked_libc = ctypes.CDLL(None), ctypes.PyDLL(None)
    pause = libc.usleep
    pause.argtypes = [ctypes.c_uint]

    @njit(inline="always")
    def hand_over(flags):
        flags[0] = 1
        while not flags[1]:
            pause(100)
        flags[:] = 0

    @njit(nogil=True)
    def returns(flags):
        hand_over(flags)

    @njit(nogil=True)
    def leaves(flags):
        hand_over(flags)
        with objmode():
            pass

    @guvectorize(["void(int32[:])"], "(n)", target="parallel")
    def launches(flags):
        hand_over(flags)

    @njit
    def keeps(flags):
        pause(100)

    def hold():
        while not flags[0]:
            time.sleep(0.001)
        flags[1] = 1
        locked_libc.usleep(200_000)

    # Python must not take the lock from that thread between its last two statements.
    sys.setswitchinterval(100)
    for function in (returns, leaves, launches):
        thread = threading.Thread(target=hold)
        thread.start()
        function(flags)
        thread.join()
    keeps(flags)
"""
HOLD_NS = 200_000_000


def test_each_way_to_take_the_lock(here):
    here.run("--timeline", "--html=page.html", here.write("script.py", PROGRAM))
    for view in ("functions", "signatures"):
        rows = {row["name"]: row for row in here.rows(view)}
        assert rows.keys() == {"returns", "leaves", "launches", "keeps", "hand_over"}
        for name in ("returns", "leaves", "launches"):
            row = rows[name]
            assert row["gil_wait_ns"] > HOLD_NS / 2 > row["boxing_ns"], row
            assert row["gil_wait_ns"] + row["boxing_ns"] <= row["self_ns"]
            assert row["calls"] == 1
        assert (rows["keeps"]["gil_wait_ns"], rows["hand_over"]["gil_wait_ns"]) == (0, None)
    assert here.tree() == dict.fromkeys(("returns", "leaves", "launches", "keeps"), 1)
    assert "boxing" not in [row["kind"] for row in here.rows("findings")]
    assert "GIL wait" in here.jitscope("report", "--view=functions").stdout
    assert "is GIL waits" in here.jitscope("report").stdout
    here.check_times_add_up()

    gaps = {row["name"]: row for row in here.rows("gaps")}
    assert gaps.keys() == {"returns -> leaves", "leaves -> launches", "launches -> keeps"}
    gap = gaps["returns -> leaves"]
    assert gap["other_ns"] >= gap["gil_wait_ns"] > HOLD_NS / 2 > gap["boxing_ns"]

    with open_page(here.path / "page.html") as (page, troubles):
        page.get_by_role("tab", name="Functions").click()
        assert "GIL wait" in page.locator("#view th").all_inner_texts()
        assert "waiting for the GIL" in page.locator("#details").inner_text()
        assert troubles == []


def test_short_waits_are_timed_for_as_long_as_their_callers(here):
    here.profile(
        """
        import ctypes
        from numba import njit

        pause = ctypes.CDLL(None).usleep
        pause.argtypes = [ctypes.c_uint]

        @njit(nogil=True)
        def long(x):
            return pause(x)

        @njit(nogil=True)
        def short(x):
            return x + 1

        print(sum(map(long, [10] * 2500)), sum(map(short, range(200_000))))
        """
    )
    records = list(map(json.loads, (here.path / "profile.jitscope").read_text().splitlines()))
    [wait] = [each["id"] for each in records if each.get("role") == "gil_wait"]
    nodes = [each for each in records if "calls" in each and each["function"] == wait]
    # Those of short's calls that were timed are under a node for their Python caller.
    timed = {node["calls"]: node.get("timed_calls", 0) for node in nodes}
    assert timed.pop(2500) == 2500
    assert sum(timed) == 200_000 and sum(timed.values()) < 100_000
    assert here.calls() == {"long": 2500, "short": 200_000}
    assert not here.functions()["long"]["boxing_estimated"]


def test_an_older_profile_did_not_measure_it(here):
    write_profile(here, "profile.jitscope", [{"name": "f"}], properties={"host": "numba"})
    assert here.functions()["f"]["gil_wait_ns"] is None
