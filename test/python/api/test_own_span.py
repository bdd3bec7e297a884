"""A profile holds only its own time span, and profiling again and again leaks nothing."""

import json

MEASURE = """
import ctypes, json, os, threading
import jitscope

def measure_address_space():
    return int(open("/proc/self/statm").read().split()[0]) * os.sysconf("SC_PAGE_SIZE")

def measure_heap():
    class Statistics(ctypes.Structure):
        _fields_ = [("fields", ctypes.c_size_t * 10)]
    ask = ctypes.CDLL(None).mallinfo2
    ask.restype = Statistics
    return ask().fields[7]
"""


def run(here, source):
    here.write("body.py", source)
    here.write("script.py", MEASURE + (here.path / "body.py").read_text())
    return json.loads(here.python("script.py").stdout)


def test_one_profile_per_request(here):
    sizes, spaces = run(
        here,
        """
        sizes, spaces = [], []
        for request in range(41):
            with jitscope.profile(timeline=True) as p:
                for item in range(50):
                    with jitscope.region("item", label=f"request-{request}-{item}"):
                        pass
            p.save("profile.jitscope")
            sizes.append(os.path.getsize("profile.jitscope"))
            spaces.append(measure_address_space())
        print(json.dumps([sizes, spaces]))
        """,
    )
    assert sizes[-1] < 1.1 * sizes[0]
    assert spaces[-1] - spaces[0] < 8 << 20
    saved = (here.path / "profile.jitscope").read_text()
    assert saved.count("request-") == saved.count("request-40-") == 50
    assert here.rows("summary")[0]["timeline_calls"] == 50


def test_an_earlier_profiles_functions_and_source_stay_out(here):
    run(
        here,
        """
        from numba import njit

        @njit
        def secret(n):
            return sum([i**0.5 for i in range(n)])

        @njit
        def public(n):
            return sum([i**0.25 for i in range(n)])

        for function in (secret, public):
            with jitscope.profile(lines=True, blocks=True) as p:
                while not p.rows("lines"):
                    function(2_000_000)
        p.save("profile.jitscope")
        print(0)
        """,
    )
    assert "secret" not in (here.path / "profile.jitscope").read_text()
    assert {row["name"] for view in ("lines", "blocks") for row in here.rows(view)} == {"public"}


def test_a_recycled_thread_leaks_nothing(here):
    """Each starts a profile of its own, and lives long enough to have its lines sampled."""
    growth = run(
        here,
        """
        import time

        def serve(own_profile):
            with jitscope.region("request"):
                time.sleep(0.003)
            if own_profile:
                jitscope.start(python=False)
                jitscope.stop()

        def run_threads(count, own_profile):
            for _ in range(count // 10):
                threads = [threading.Thread(target=serve, args=[own_profile]) for _ in range(10)]
                for thread in threads:
                    thread.start()
                for thread in threads:
                    thread.join()
            return measure_heap()

        # The copies of Python's stacks come and go, and would drown so small a growth.
        with jitscope.profile(lines=True, python=False):
            # Records are first recycled after 1,024 threads.
            run_threads(1100, False)
            before = run_threads(50, True)
            print((run_threads(200, True) - before) / 200)
        """,
    )
    assert growth < 500
