"""--lines: where the time goes, with nothing else changed."""

import pytest

# "# slow" marks the line that does nearly all the work. Runs last by the CPU clock.
KERNELS = """
    import time
    import numpy as np
    from numba import njit, prange, vectorize

    @njit(cache=True)
    def serial(values):
        total = 0.0
        for i in range(values.size):
            x = values[i] + 1
            y = np.sin(x) * np.exp(-x) + np.tan(x)  # slow
            total += y
        return total

    @njit(cache=True, parallel=True)
    def parallel(values):
        total = 0.0
        for i in prange(values.size):
            x = values[i] + 1
            y = np.sin(x) * np.exp(-x) + np.tan(x)  # slow
            total += y
        return total

    @njit
    def small(x):
        return np.sin(x) * np.exp(-x) + np.tan(x)  # slow

    @njit(inline="always")
    def pasted(x):
        x += 1
        return np.sin(x) * np.exp(-x) + np.tan(x)  # slow

    @njit(cache=True)
    def helped(values):
        total = 0.0
        for i in range(values.size):
            total += small(values[i])
            total += pasted(values[i])
        return total

    @njit(cache=True)
    def sorts(values):
        first = values[0]
        ordered = np.sort(values)  # slow
        return first + ordered[0]

    @njit(cache=True)
    def multiplies(values):
        square = values[:40_000].reshape(200, 200)
        product = square @ square  # slow
        return product[0, 0]

    @njit(cache=True, parallel=True)
    def expression(values):
        first = values[0]
        waves = np.sin(values) * np.exp(-values) + np.tan(values)  # slow
        return first + waves[1]

    @vectorize(["f8(f8)"], cache=True)
    def each(x):
        x += 1
        return np.sin(x) * np.exp(-x) + np.tan(x)  # slow

    values = np.random.default_rng(0).random(100_000)
    for kernel in (serial, parallel, helped, sorts, multiplies, expression, each):
        print(np.sum(kernel(values)).round(3))
        end = time.process_time() + 0.5
        while time.process_time() < end:
            kernel(values)
"""
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_WAIT_POLICY": "passive"}


def check_slow_lines(here, names):
    rows = here.rows("lines")
    for name in names:
        own = [row for row in rows if row["name"] == name]
        slow = sum(row["time_ns"] for row in own if row["source"].endswith("# slow"))
        assert slow > 0.75 * sum(row["time_ns"] for row in own), own
        # On a busy machine, threads that sleep also wait for a core, and that has no line.
        assert slow > 0.15 * here.functions()[name]["self_ns"], own


def test_the_slow_line_gets_the_time_cold_and_warm(here):
    here.write("script.py", KERNELS)
    plain = here.python("script.py", env=ONE_THREAD).stdout
    for cache in ("miss", "hit"):
        assert here.run("--lines", "script.py", env=ONE_THREAD).stdout == plain
        assert {r["name"]: r["cache"] for r in here.rows("compilations")}["helped"] == cache
        names = "serial parallel small pasted sorts multiplies expression each"
        check_slow_lines(here, names.split())

        functions = here.functions()
        assert functions["small"]["calls"] == 100_000 * functions["helped"]["calls"]
        assert functions["pasted"]["calls"] is None
        for helper in (functions["small"], functions["pasted"]):
            assert helper["estimated"]
            assert 0.2 < helper["total_ns"] / functions["helped"]["total_ns"] < 0.8
        assert {"helped/small", "helped/pasted"} <= here.tree().keys()
        here.check_times_add_up()

    (here.path / "script.py").unlink()
    listing = here.jitscope("report", "--view=lines", "--filter=sorts").stdout.splitlines()
    assert listing[0].startswith("sorts  /")
    assert listing[2].split() == ["41", "@njit(cache=True)"]
    assert listing[5].lstrip().startswith("~")
    assert listing[5].endswith(" 44      ordered = np.sort(values)  # slow")


def test_machine_code_is_that_of_an_ordinary_profile(here):
    here.write(
        "script.py",
        r"""
        import re
        import numpy as np
        from numba import njit

        @njit
        def scale(x):
            return x * x + 1.0

        @njit(fastmath=True)
        def vectorised(values):
            total = 0.0
            for i in range(values.size):
                total += scale(values[i])
            return total

        @njit
        def root(parents, i):
            while parents[i] != i:
                i = parents[i]
            return i

        @njit
        def branchy(values):
            parents = np.arange(values.size) // 2
            if values[0] < 0:
                raise ValueError("negative")
            return sum([root(parents, i) for i in range(values.size)]) + np.sort(values)[1]

        @njit
        def recursive(values):
            half = values.size // 2
            return recursive(values[:half]) + recursive(values[half:]) if half else values[0]

        for kernel in (vectorised, branchy, recursive):
            kernel(np.ones(64))
            code = kernel.inspect_asm(kernel.signatures[0])
            # Symbols carry a hash of the options, and some an address.
            code = re.sub(r"jitscope[0-9a-f]{8}| at 0x\w+|\.const\.pickle\S*", "", code)
            print(kernel.__name__, *re.findall(r"^\t[a-z].*", code, re.M), sep="\n")
            if kernel is vectorised:
                code = kernel.inspect_llvm(kernel.signatures[0])
                assert re.search(r"fmul fast <\d+ x double>", code)
        """,
    )
    ordinary = here.run("script.py").stdout.splitlines()
    assert len(ordinary) > 1000
    for option in ("--lines", "--explain"):
        assert here.run(option, "script.py").stdout.splitlines() == ordinary


SPIN = """
    import ctypes, math, os, signal, threading, time
    from numba import njit

    usleep = ctypes.CDLL(None).usleep
    usleep.argtypes = [ctypes.c_uint]

    @njit(nogil=True)
    def spin(n):
        total, interrupted = 0.0, 0
        for i in range(n):
            total += math.sin(i) * math.tan(i)  # slow
            if i % 20_000 == 0:
                interrupted += usleep(50) != 0
        return interrupted + (total == 0.5)
"""


@pytest.mark.parametrize("taken", ["SIGPROF, SIGALRM", "SIGURG, SIGVTALRM"])
def test_threads_signal_handlers_and_system_calls_are_left_alone(here, taken):
    script = f"""
    from signal import {taken}
    received = []
    for number in ({taken}):
        signal.signal(number, lambda number, frame: received.append(number))
    worker = threading.Thread(target=lambda: print(spin(20_000_000)))
    worker.start()
    worker.join()
    for number in ({taken}):
        signal.raise_signal(number)
    print(received)
    if os.fork() == 0:
        os._exit(spin(2_000_000))
    print(os.wait()[1])
    """
    here.profile(SPIN + script, "--lines")
    check_slow_lines(here, ["spin"])


def test_waiting_goes_to_no_line(here):
    script = """
    @njit
    def nap():
        return spin(3_000_000) + usleep(1_000_000)
    nap()
    """
    here.profile(SPIN + script, "--lines")
    assert sum(row["time_ns"] for row in here.rows("lines")) < 500_000_000
    assert "has no line: waiting" in here.jitscope("report", "--view=lines").stdout


def test_no_free_signal_is_a_warning(here):
    script = """
    for number in (signal.SIGURG, signal.SIGWINCH):
        signal.signal(number, lambda number, frame: print("disturbed"))
    spin(3_000_000)
    """
    here.profile(SPIN + script, "--lines")
    assert "for lack of a free signal" in "".join(here.warnings())


def test_generators_and_light_ufuncs_have_lines(here):
    script = """
        import math, numpy as np
        from numba import njit, vectorize

        @njit
        def waves(n):
            for i in range(n):
                yield math.sin(i) * math.tan(i)  # slow

        @njit
        def consume(n):
            total = 0.0
            for value in waves(n):
                total += value
            return total

        @vectorize(["f8(f8)"])
        def copy(x):
            return x

        print(consume(15_000_000))
        values, out = np.ones(4_000_000), np.ones(4_000_000)
        for _ in range(200):
            copy(values, out=out)
    """
    assert not here.profile(script, "--lines", "--quiet").stderr
    check_slow_lines(here, ["waves"])
    placed = sum(row["time_ns"] for row in here.rows("lines") if row["name"] == "copy")
    assert placed > here.functions()["copy"]["self_ns"] * 0.4


def test_text_that_no_longer_fits_the_code_is_not_shown(here):
    here.write("kernels.py", "from numba import njit\n@njit\ndef f(x):\n    return (x +\n 1\n )\n")
    script = """
        import pathlib, sys, jitscope, kernels
        path = pathlib.Path(kernels.__file__)
        path.write_text(path.read_text().replace("(x):", "(x):" + "\\n # new" * int(sys.argv[1])))
        with jitscope.profile(coverage=True) as p:
            kernels.f(1)
        print(p.report("lines"))
    """
    here.write("script.py", script)
    assert "6   )\n" in here.python("script.py", "0").stdout
    shown = here.python("script.py", "1").stdout
    assert "f was edited after its import" in shown
    assert "return" not in shown
