"""A program that dies leaves a profile, and dies as it would have."""

import json
import resource
import signal
import time

import pytest

PROGRAM = """
import ctypes, os, signal, sys, threading
import numpy as np
from numba import njit
import jitscope

libc = ctypes.CDLL(None)
abort, send = libc.abort, libc["raise"]
abort.argtypes, send.argtypes = [], [ctypes.c_int]

@njit
def step(values):
    return values.sum()

@njit
def descend(n):
    return descend(n + 1) * 0.5 + np.sin(n) if n else 0.0

@njit
def die(values, how):
    if how == -1:
        values[1 << 44] = 1.0
    elif how == -2:
        abort()
    elif how == -3:
        values[0] = descend(how + 4)
    elif how:
        send(how)

@njit
def simulate(values, how):
    for i in range(5000):
        values[0] = step(values)
    with jitscope.region("last"):
        die(values, how)

def run(how):
    simulate(np.zeros(4), how)
"""


def compare_ends(here, ending, *python_options):
    here.write("script.py", PROGRAM + ending)

    def no_core():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    options = {"status": None, "preexec_fn": no_core}
    plain = here.python(*python_options, "script.py", **options)
    profiled = here.python(*python_options, "-m", "jitscope", "script.py", **options)
    assert (profiled.returncode, profiled.stdout) == (plain.returncode, plain.stdout)
    assert here.functions()["step"]["calls_seen"] == 5000
    return profiled


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        ("run(-1)", "SIGSEGV"),
        ("run(-2)", "SIGABRT"),
        ("threading.Thread(target=run, args=[-3]).start()", "SIGSEGV"),
        ("run(int(signal.SIGINT))", "KeyboardInterrupt"),
        (
            "signal.signal(15, signal.signal(15, print)); run(int(signal.SIGTERM))",
            "SIGTERM",
        ),
    ],
)
def test_a_fatal_signal_leaves_the_counts_and_the_open_frames(here, ending, cause):
    assert compare_ends(here, ending).returncode < 0
    assert here.rows("summary")[0]["incomplete"]
    assert f"ended by {cause}; open at the time: simulate > last > die" in here.warnings()[0]
    assert [row["name"] for row in here.rows("tree") if row["open"]][:3] == [
        "simulate",
        "last",
        "die",
    ]


def test_os_exit_keeps_its_status_and_its_unflushed_output(here):
    ending = "run(0); print('lost')\nwith jitscope.region('leaving'): os._exit(7)"
    assert compare_ends(here, ending).returncode == 7
    assert "ended by os._exit; open at the time: leaving" in here.warnings()[0]


def test_exec_leaves_the_profile_so_far(here):
    compare_ends(here, "run(0); os.execlp('echo', 'echo', 'replaced')")
    assert "ended by os.exec" in here.warnings()[0]


def test_the_programs_own_handlers_still_work(here):
    ending = """
print(signal.getsignal(signal.SIGTERM), signal.getsignal(signal.SIGINT))
signal.signal(signal.SIGTERM, lambda *_: sys.exit(3))
run(int(signal.SIGTERM))
"""
    assert compare_ends(here, ending).returncode == 3
    assert not here.rows("summary")[0]["incomplete"]
    said = compare_ends(here, "run(-1)", "-Xfaulthandler").stderr
    assert "Fatal Python error: Segmentation fault" in said
    assert "saved the profile so far" in said


def test_a_running_program_can_be_read_and_then_killed(here):
    here.write("script.py", PROGRAM + "print(flush=True)\nwhile True: run(0)")
    process, seen = here.start("script.py"), []

    def count_steps():
        return here.functions().get("step", {}).get("calls_seen")

    try:
        deadline = time.monotonic() + 120
        while len(set(seen)) < 2 and time.monotonic() < deadline:
            time.sleep(0.2)
            if (here.path / "profile.jitscope").exists() and (calls := count_steps()):
                seen.append(calls)
    finally:
        process.kill()
        process.communicate()
    assert count_steps() >= seen[-1] > seen[0]
    assert "was killed or is still running" in here.warnings()[0]


def test_a_full_disk_spares_the_program_and_the_earlier_profile(here):
    here.profile("")
    earlier = (here.path / "profile.jitscope").read_bytes()
    here.write("script.py", "import time; time.sleep(1.5); print('done')")
    result = here.run(
        "script.py", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
    )
    assert result.stdout == "done\n"
    assert "cannot write the profile to profile.jitscope: File too large" in result.stderr
    assert (here.path / "profile.jitscope").read_bytes() == earlier
    assert sorted(path.name for path in here.path.iterdir()) == ["profile.jitscope", "script.py"]


def test_checkpoints_take_none_of_the_programs_descriptors(here):
    here.profile(
        """
        import os, time
        numbers, end = set(), time.monotonic() + 1.5
        while time.monotonic() < end:
            numbers.add(file := os.open(os.devnull, os.O_RDONLY))
            os.close(file)
        print(numbers)
        """
    )


HEADER = json.dumps({"format": "jitscope", "version": 1}) + '\n{"type":"process"}\n'
CHAIN = "".join(
    f'{{"type":"node","id":{i + 1},"parent":{i},"function":0}}\n' for i in range(30_000)
)


@pytest.mark.parametrize(
    ("rest", "size", "cause"),
    [
        ('{"a":' + "[" * 10**6 + "\n", 0, "nested too deeply"),
        ("{" + ",".join(f'"k{i}":0' for i in range(10**5)) + "}\n", 0, "too many values"),
        ('{"type":"function"}\n{"type":"thread"}\n{"type":"node"}\n' + CHAIN, 0, "calls deep"),
        (f'{{"type":"process","wall_ns":{1 << 63}}}\n', 0, "too large to add up"),
        ("", 1 << 30, "over 64 MiB"),
        ("", 1 << 35, "over 16 GiB"),
    ],
    ids=["nested", "wide", "deep", "overflowing", "long line", "huge"],
)
def test_an_excessive_file_is_refused(here, rest, size, cause):
    with open(here.path / "bad", "w") as file:
        file.write(HEADER + rest)
        if size:
            file.truncate(size)
    said = here.jitscope("report", "bad", status=2).stderr
    (here.path / "bad").unlink()
    assert said.startswith("jitscope: bad: ") and cause in said
