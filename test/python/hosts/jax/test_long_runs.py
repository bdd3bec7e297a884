"""XLA's trace is read in pauses, which lose no call."""

import signal
import time

import pytest

SET_UP = """
    import jax, jax.numpy as jnp

    @jax.jit
    def shift(x):
        return x + 1

    @jax.jit
    def product(x):
        return jnp.tanh(x @ x)

    small, large = jnp.ones(3), jnp.ones((150, 150))
"""


def test_counts_stay_exact_and_memory_level(here):
    source = """
    import resource

    peaks = []
    for _ in range(4):
        for _ in range(400):
            # XLA runs these on another thread, and nothing keeps their results.
            product(large)
            for _ in range(50):
                shift(small)
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10)
    print(peaks[-1] - peaks[0])
    """
    here.write("script.py", SET_UP + source)
    # One trace would grow by 80 MiB in that time.
    assert int(here.run("script.py").stdout) < 40
    assert here.warnings() == []
    tree = here.tree()
    assert (tree["shift"], tree["shift/add"], tree["product"]) == (80_000, 80_000, 1600)
    [row] = [
        row for row in here.rows("program") if row["name"] == "shift" and row["kind"] == "jitted"
    ]
    assert row["calls"] == 80_000
    # The pauses take longer than the calls, and are not the program's doing.
    program = {tuple(row["path"]): row for row in here.rows("program")}
    assert program["<module>", "jitscope"]["total_ns"] > program["<module>",]["self_ns"] / 10


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_calls_reach_the_checkpoints(here, stop):
    source = """
    import signal, time

    # A job in the background of a script starts with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    print("ready", flush=True)
    while True:
        product(large).block_until_ready()
        time.sleep(0.01)
    """
    process = here.start(here.write("script.py", SET_UP + source))
    deadline = time.monotonic() + 120
    while not (here.path / "profile.jitscope").exists() or not here.functions().get(
        "product", {}
    ).get("calls_seen"):
        assert time.monotonic() < deadline
        time.sleep(0.5)
    process.send_signal(stop)
    process.communicate(timeout=60)
    row = here.functions()["product"]
    assert row["calls_seen"] > 1
    assert (row["calls"] is None) == (stop == signal.SIGKILL)


def test_a_long_call_whose_result_is_dropped_is_whole(here):
    source = """
    import time

    huge, calls, end = jnp.ones((1200, 1200)), 0, time.monotonic() + 7
    while time.monotonic() < end:
        product(huge)
        calls += 1
    time.sleep(5)
    print(calls)
    """
    calls = int(here.run(here.write("script.py", SET_UP + source)).stdout)
    assert {count for path, count in here.tree().items() if path.startswith("product")} == {calls}
    assert here.warnings() == []


def test_a_pause_raises_nothing_in_a_deep_program(here):
    source = """
    import sys, time

    def wait_at(depth):
        if depth:
            return wait_at(depth - 1)
        end = time.monotonic() + 3
        while time.monotonic() < end:
            pass

    def find_room(depth=0):
        try:
            return find_room(depth + 1)
        except RecursionError:
            return depth

    shift(small).block_until_ready()
    wait_at(find_room() - 6)
    """
    here.run(here.write("script.py", SET_UP + source))
    assert (here.tree()["shift"], here.warnings()) == (1, [])
