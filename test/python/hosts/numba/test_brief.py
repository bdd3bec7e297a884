"""Calls of a few nanoseconds: tallies count them, and the program counter times them."""

import json
import pstats
import subprocess

import pytest

SET_BITS = """
    import numpy as np
    from numba import njit

    @njit
    def set_bits(x):
        count = 0
        while x:
            count += x & 1
            x >>= 1
        return count

    @njit
    def total(values):
        result = 0
        for value in values:
            result += set_bits(value)
        return result

    values = 512 + np.arange(100_000) % 32
    print(sum(total(values) for _ in range(2000)))
"""


def count_tallied(here):
    with (here.path / "profile.jitscope").open() as file:
        return sum(json.loads(line).get("tallied_calls", 0) for line in file)


def share_of(rows, name, field):
    ns = [(row["name"], row[field] or 0) for row in rows]
    return sum(each for owner, each in ns if owner == name) / sum(each for _, each in ns)


@pytest.mark.parametrize("options", [(), ("--lines",)])
def test_a_brief_callee_has_its_own_time(here, options):
    here.profile(SET_BITS, *options)
    assert here.tree() == {"total": 2000, "total/set_bits": 200_000_000}
    assert count_tallied(here) > 199_000_000
    in_tree = share_of(here.rows("tree"), "set_bits", "self_ns")
    assert in_tree > 0.6
    here.check_times_add_up()
    if options:
        lines = here.rows("lines")
        assert share_of(lines, "set_bits", "time_ns") == pytest.approx(in_tree, abs=0.1)
        slowest = max(lines, key=lambda row: row["time_ns"] or 0)
        assert "return" not in slowest["source"]


def test_probes_stay_where_the_signal_is_blocked(here):
    blocking = "import signal; signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGURG])"
    here.profile(f"\n    {blocking}{SET_BITS.replace('2000', '20')}    print(signal.sigpending())")
    assert here.tree() == {"total": 20, "total/set_bits": 2_000_000}
    assert count_tallied(here) == 0


WAYS_OUT = """
    import numpy as np
    from numba import njit, prange

    @njit
    def digits(x):
        count = 0
        while x:
            if x == 77_777:
                raise ValueError
            count, x = count + 1, x // 10
        return count

    @njit
    def outer(x):
        return digits(x) + (digits(x + 1) if x % 3 == 0 else 0)

    @njit
    def leaves_early(start, limit):
        total = 0
        for i in range(start, 100_000):
            if total > limit:
                break
            total += outer(i)
            if total == limit:
                return -1
            total += digits(i % 50)
        return total

    @njit
    def descends(depth):
        total = 0
        for i in range(3):
            total += digits(i + depth)
            if depth:
                total += descends(depth - 1)
        return total

    @njit(parallel=True)
    def side_by_side(n):
        total = 0
        for i in prange(n):
            total += digits(i)
        return total

    print([leaves_early(0, limit) for limit in range(20_000, 20_020)], descends(8))
    print(side_by_side(30_000))
    try:
        leaves_early(70_000, 10**9)
    except ValueError:
        print("raised")
"""


@pytest.mark.parametrize("options", [(), ("--blocks",)])
def test_counts_equal_cprofile_on_every_way_out(here, options):
    here.profile(WAYS_OUT, *options)
    here.python("-m", "cProfile", "-o", "stats", "script.py", env={"NUMBA_DISABLE_JIT": "1"})
    stats = pstats.Stats(str(here.path / "stats")).stats
    expected = {name: calls for (_, _, name), (_, calls, *_) in stats.items()}
    seen = {name: row["calls_seen"] for name, row in here.functions().items()}
    assert len(seen) == 5
    assert seen == {name: expected[name] for name in seen}
    assert count_tallied(here) > seen["digits"] / 2
    assert len(here.warnings()) == len(options)
    if options:
        starts = [
            row for row in here.rows("blocks") if (row["name"], row["index"]) == ("digits", 0)
        ]
        assert sum(row["count"] for row in starts) == expected["digits"]


def test_a_probe_does_not_part_a_product_from_its_sum(here):
    here.profile("""
        import numpy as np
        from numba import njit

        @njit(fastmath=True)
        def scaled(x):
            while x > 1:
                x /= 3
            return x * 1.1

        @njit(fastmath=True)
        def fill(values):
            for i in range(len(values)):
                values[i] = scaled(values[i]) - 0.7

        values = np.random.default_rng(0).random(5000) * 10
        fill(values)
        print(values.tobytes().hex())
    """)


def test_a_block_after_a_running_loop_is_not_counted_yet(here):
    source = """
        from numba import njit

        @njit
        def spin(n):
            x = 1
            while n:
                x, n = x * 31 % 1000003, n - 1
            x += 2
            return x

        spin(5)
        print("ready", flush=True)
        spin(10**15)
    """
    process = here.start("--coverage", here.write("script.py", source))
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(1)
    process.terminate()
    process.communicate()
    counts = {row["source"].strip(): row["count"] for row in here.rows("lines")}
    assert (counts["x = 1"], counts["x += 2"]) == (2, 1)
