"""What a signal handler raises inside jitscope reaches the program, and threads may do anything."""

import subprocess
import sys

import pytest
from conftest import ROOT

# The signal comes from a hook of Numba's own, so at a known moment of jitscope's recompilation.
RECOMPILING = """
import json, signal, sys
import numpy as np
from numba import njit
from numba.core import event
import jitscope

@njit
def inner(values):
    return values.sum()

@njit(*sys.argv[2:])
def outer(values):
    return inner(values) + 1

class Alarm(event.Listener):
    countdown = 0
    def on_start(self, _):
        Alarm.countdown -= 1
        if Alarm.countdown == 0:
            signal.raise_signal(signal.SIGALRM)
    def on_end(self, _):
        pass

def give_up(*_):
    raise failure

failure = getattr(__builtins__, sys.argv[1])()
outer(np.ones(3))
signal.signal(signal.SIGALRM, give_up)
event.register("numba:run_pass", Alarm())
for moment in (1, 20, 50):
    Alarm.countdown = moment
    # Other options, or the code from the round before would be used again.
    options = {"min_size": moment}
    try:
        with jitscope.profile(**options) as p:
            try:
                outer(np.ones(3))
            except BaseException as error:
                assert error is failure and sys.argv[2:] == []
                print("raised")
            assert [outer(np.ones(3)) for _ in range(5)] == [4] * 5
    except BaseException as error:
        assert error is failure and sys.argv[2:], error
        print("raised")
        with jitscope.profile(**options) as p:
            assert [outer(np.ones(3)) for _ in range(5)] == [4] * 5
    print({row["name"]: row["calls"] for row in p.rows()}, p.warnings)
"""


@pytest.mark.parametrize(
    "arguments", [["TimeoutError"], ["KeyboardInterrupt"], ["RuntimeError", "f8(f8[::1])"]]
)
def test_an_exception_during_recompilation_arrives_and_counts_stay_true(here, arguments):
    lines = here.python(here.write("script.py", RECOMPILING), *arguments).stdout.splitlines()
    assert lines[::2] == ["raised"] * 3
    assert all(eval(line.removesuffix(" []")) == {"outer": 5, "inner": 5} for line in lines[1::2])


@pytest.mark.parametrize(
    ("meanwhile", "calls"),
    [
        # A handler that needs another thread, which needs the same function.
        ("signal.raise_signal(signal.SIGALRM)", 2),
        ("forker.start(); time.sleep(0.2)", 1),
    ],
)
def test_what_needs_numbas_lock_waits_for_our_recompilation(here, meanwhile, calls):
    source = f"""
        import faulthandler, os, signal, threading, time
        from numba import njit
        from numba.core import event
        import jitscope

        work = njit(lambda: 1)
        work()

        def call_in_a_thread(*_):
            (thread := threading.Thread(target=work)).start()
            thread.join()

        def fork_and_call():
            if not (child := os.fork()):
                signal.signal(signal.SIGALRM, signal.SIG_DFL)
                signal.alarm(60)
                os._exit(work())
            assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 1
            print("forked")

        class Once(event.Listener):
            has_run = False
            def on_start(self, _):
                if not self.has_run:
                    self.has_run = True
                    {meanwhile}
            def on_end(self, _):
                pass

        faulthandler.dump_traceback_later(120, exit=True)
        signal.signal(signal.SIGALRM, call_in_a_thread)
        forker = threading.Thread(target=fork_and_call)
        event.register("numba:run_pass", Once())
        with jitscope.profile() as p:
            work()
            forker.ident or forker.start()
            forker.join()
        print(p.rows()[0]["calls"])
        """
    assert here.python(here.write("script.py", source)).stdout == f"forked\n{calls}\n"


def test_an_exception_in_our_part_of_a_compilation_arrives(here):
    """Each of these steps has an `except` clause for failures of its own."""
    source = """
        import signal
        from numba import njit
        import jitscope
        from jitscope._ffi import bridge, runtime
        from jitscope._hosts.numba import cache

        def give_up(*_):
            raise failure

        def interrupt(owner, name):
            def once(*args):
                setattr(owner, name, original)
                signal.raise_signal(signal.SIGALRM)
                return original(*args)
            original = getattr(owner, name)
            setattr(owner, name, once)

        class Listener:
            def hear(event):
                pass

        def double(x):
            return 2 * x

        signal.signal(signal.SIGALRM, give_up)
        for failure, *step in [
            (TimeoutError(), cache._ProfiledFile, "load"),
            (RuntimeError(), bridge.Module, "instrument"),
            (TimeoutError(), runtime, "add_code"),
            (TimeoutError(), cache._ProfiledFile, "save"),
            (ValueError(), Listener, "hear"),
        ]:
            with jitscope.profile(lines=True, on_compile=lambda event: Listener.hear(event)):
                interrupt(*step)
                try:
                    njit(cache=True)(double)(1.0 if step[1] == "hear" else 1)
                    print(step[1], "lost it")
                except Exception as error:
                    assert error is failure, error
        """
    assert here.python(here.write("script.py", source)).stdout == ""


def test_a_timer_that_raises_at_any_moment_is_never_lost(here):
    source = """
        import random, signal
        import jitscope

        def give_up(*_):
            raise TimeoutError

        signal.signal(signal.SIGALRM, give_up)
        random.seed(1)
        with jitscope.profile():
            pass
        for _ in range(500):
            try:
                signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-5, 2e-3))
                while signal.getitimer(signal.ITIMER_REAL)[0]:
                    with jitscope.profile():
                        pass
                signal.pthread_sigmask(signal.SIG_BLOCK, [])
                print("lost")
            except TimeoutError:
                pass
        with jitscope.profile() as p, jitscope.region("still works"):
            pass
        print(p.rows()[0]["calls"], signal.getsignal(signal.SIGALRM) is give_up)
        """
    assert here.python(here.write("script.py", source)).stdout == "1 True\n"


THREADS = """
import os, random, sys, threading
import jitscope

if sys.argv[1:]:
    jitscope.__path__.insert(0, sys.argv[1])
profiles, failures = [], []

def start(choose):
    profiles.append(jitscope.start(timeline_size=choose([None, 1]), lines=choose([False, True])))

def stop(choose):
    try:
        jitscope.stop()
    except jitscope.Error as error:
        assert "without start" in str(error)

def save(choose):
    path = f"{threading.get_ident()}.jitscope"
    choose(profiles[-3:]).save(path)
    assert open(path).read().endswith('{"type":"end"}\\n')

def report(choose):
    assert choose(profiles[-3:]).rows("summary")[0]["wall_ns"] > 0

def work(choose):
    for _ in range(100):
        with jitscope.region("work", label=choose(range(20))):
            pass

def mix(seed):
    choose = random.Random(seed).choice
    for _ in range(60):
        choose([start, stop, stop, save, save, report, work, work])(choose)

threading.excepthook = lambda failure: failures.append(failure.exc_value)
sys.setswitchinterval(1e-5)
start(random.Random(0).choice)
threads = [threading.Thread(target=mix, args=[seed]) for seed in range(4)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
for _ in profiles:
    stop(None)
with jitscope.profile() as p, jitscope.region("alone"):
    pass
print(failures, [(row["name"], row["calls"]) for row in p.rows()])
print("tsan" in open("/proc/self/maps").read().partition("libjitscope_rt")[2][:9])
"""


def test_threads_may_start_stop_save_and_report_under_thread_sanitizer(here):
    library = here.path / "sanitized/_native/lib/libjitscope_rt.so"
    library.parent.mkdir(parents=True)
    library.symlink_to(ROOT / "build/lib/libjitscope_rt_tsan.so")
    sanitizer = subprocess.check_output(["c++", "-print-file-name=libtsan.so"], text=True).strip()
    # The reports' command must not inherit it.
    here.write("script.py", f"import os; del os.environ['LD_PRELOAD']\n{THREADS}")
    preloaded = ("setarch", "-R", "env", f"LD_PRELOAD={sanitizer}", sys.executable)
    result = here.execute(*preloaded, "script.py", here.path / "sanitized")
    assert result.stdout == "[] [('alone', 1)]\nTrue\n"
    assert "ThreadSanitizer" not in result.stderr
