"""The summary's times agree with clocks that jitscope has no part in.

Each time is measured twice by the program: from inside the span that jitscope should report, and
from around it. A busy machine moves the two apart, but can never put the truth outside them.
"""

import json

PROGRAM = """
    import ctypes, json, time
    import numpy as np
    from numba import njit
    from numba.core import event
    import jitscope

    now = time.monotonic_ns
    read_clock = ctypes.CDLL(None).clock_gettime
    read_clock.argtypes = ctypes.c_int, ctypes.c_void_p
    MONOTONIC = time.CLOCK_MONOTONIC

    @njit
    def spin(clock, duration_ns):
        read_clock(MONOTONIC, clock.ctypes.data)
        start_ns, elapsed_ns = clock[0] * 10**9 + clock[1], 0
        while elapsed_ns < duration_ns:
            read_clock(MONOTONIC, clock.ctypes.data)
            elapsed_ns = clock[0] * 10**9 + clock[1] - start_ns
        return elapsed_ns

    # Numba sets itself up in its first compilation, which would leave the bounds far apart.
    njit(lambda: 0)()
    clock, inside_compile = np.zeros(2, np.int64), []

    before_ns = now()
    with jitscope.profile() as profile:
        start_ns = now()
        with event.install_timer("numba:compile", inside_compile.append):
            spin.compile("(i8[::1], i8)")
        compiled_ns = now()
        inside_calls_ns = sum(spin(clock, 50_000_000) for _ in range(3))
        called_ns = now()
        time.sleep(1)
        end_ns = now()
    after_ns = now()
    profile.save("profile.jitscope")

    print(json.dumps({
        "wall_ns": (end_ns - start_ns, after_ns - before_ns),
        "compile_ns": (sum(inside_compile) * 1e9, compiled_ns - start_ns),
        "jitted_ns": (inside_calls_ns, called_ns - compiled_ns),
        "other_ns": (
            end_ns - called_ns,
            after_ns - before_ns - inside_calls_ns - sum(inside_compile) * 1e9,
        ),
    }))
"""


def test_each_part_of_the_summary(here):
    bounds = json.loads(here.python(here.write("script.py", PROGRAM)).stdout)
    here.check_times_add_up(**bounds)


def test_the_wall_time_of_a_whole_run(here):
    source = """
        import time
        start_ns = time.monotonic_ns()
        from numba import njit
        njit(lambda: 0)()
        print(time.monotonic_ns() - start_ns)
    """
    inside_ns = int(here.run(here.write("script.py", source)).stdout)
    here.check_times_add_up(wall_ns=(inside_ns, here.writer_ns))
