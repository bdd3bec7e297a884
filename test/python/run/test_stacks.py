"""Python's stacks, in each version of Python whose structures the runtime knows."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from conftest import PROGRAMS, ROOT

import jitscope
from jitscope._ffi.paths import find_native

SLOW_MODULE = """
    import time

    end = time.thread_time() + 0.15
    while time.thread_time() < end:
        pass
"""


def find_python(version):
    if version == "{}.{}".format(*sys.version_info):
        return sys.executable
    python = ROOT / f"build/python/{version}/bin/python"
    if not python.exists() and not os.environ.get("CI"):
        pytest.skip(f"utils/check installs Python {version} if it finds micromamba or conda")
    return python


@pytest.mark.parametrize("version", ["3.10", "3.11", "3.12", "3.13", "3.14"])
def test_each_shape_of_stack_is_read(here, version):
    package = here.path / "site-packages/jitscope"
    shutil.copytree(Path(jitscope.__file__).parent, package)
    (package / "_native").symlink_to(Path(find_native("lib")).parent)
    shutil.copy(PROGRAMS / "stacks.py", here.path)
    here.write("slow_module.py", SLOW_MODULE)
    here.execute(
        find_python(version), "-m", "jitscope", "run", "stacks.py",
        env={"PYTHONPATH": str(package.parent)},
    )  # fmt: skip

    assert here.warnings() == []
    rows = here.rows("program")

    def find(*ending):
        found = [row for row in rows if row["path"][-len(ending) :] == list(ending)]
        assert found, (ending, [row["path"] for row in rows])
        return max(found, key=lambda row: row["total_ns"])

    method = "größe_数" if version == "3.10" else "Model.größe_数"
    for path in (
        ("<module>", "main", method, "spin"),
        ("main", "numbers", "spin"),
        ("main", "descend", "spin"),
        ("main", "run", "first_task", "spin"),
        ("main", "run", "second_task", "spin"),
        ("main", "slow_module"),
        ("main", "nap"),
        ("main", "in_child", "spin"),
    ):
        assert find(*path)["total_ns"] > 50e6, path
    assert any(row["path"] == ["spin"] for row in rows), "the other thread's"
    assert find("slow_module")["kind"] == "import"
    assert find("nap")["wait_ns"] > find("nap")["total_ns"] / 2
    assert find("descend")["wait_ns"] < find("descend")["total_ns"] / 2

    lines = (PROGRAMS / "stacks.py").read_text().splitlines()
    region = find("main", "mark", "marked")
    assert region["calls"] == 3
    assert lines[region["line"] - 1].endswith("# the region")
    assert lines[find("nap")["line"] - 1].strip() == "time.sleep(0.15)"
    cells = [row["file"] for row in rows if row["path"][-2:] == ["main", "<module>"]]
    assert sorted(cells) == [f"cell {cell}" for cell in range(10)]


def test_a_python_that_cannot_be_read_gets_a_warning(here):
    here.write(
        "script.py",
        """
        import sys, time, types
        import jitscope
        from jitscope._ffi import runtime

        # As if this were another version, whose structures differ.
        other = types.SimpleNamespace(minor=10 if sys.version_info.minor > 10 else 14)
        runtime.sys = types.SimpleNamespace(version_info=other, _getframe=sys._getframe)
        with jitscope.profile() as p, jitscope.region("pause"):
            time.sleep(0.05)
        p.save("profile.jitscope")
        """,
    )
    here.python("script.py")
    [warning] = here.warnings()
    assert warning.startswith("Python was not sampled")
    assert [(row["name"], row["calls"]) for row in here.rows("program")] == [("pause", 1)]


def test_other_tools_that_watch_python_keep_working(here):
    here.write(
        "steps.py", "def step(n):\n    if n < 0:\n        return 0\n    return sum(range(n))\n"
    )
    result = here.profile("""
        import cProfile, io, pdb, pstats, sys, threading, time
        import coverage

        measured = coverage.Coverage(data_file=None, include=["steps.py"])
        measured.start()
        from steps import step
        step(1)
        measured.stop()
        print(measured.analysis("steps.py")[2])

        def work():
            for _ in range(200):
                step(50_000)

        profiler = cProfile.Profile()
        profiler.runcall(work)
        print([v[0] for k, v in pstats.Stats(profiler).stats.items() if k[2] == "step"])

        said = io.StringIO()
        pdb.Pdb(stdin=io.StringIO("p n\\nc\\n"), stdout=said, readrc=False).runcall(step, 41)
        print("41" in said.getvalue(), len(threading.enumerate()), len(sys._current_frames()))
    """)
    assert result.stdout == "[3]\n[200]\nTrue 1 1\n"
    assert any(row["path"][-2:] == ["work", "step"] for row in here.rows("program"))


def test_threads_that_come_and_go_and_outlive_python_do_no_harm(here):
    here.profile("""
        import threading
        import jitscope

        def descend(depth):
            if depth:
                return [descend(depth - 1) for _ in range(1)]
            with jitscope.region("bottom"):
                return sum(x for x in range(300))

        def forever():
            while True:
                descend(40)

        for _ in range(100):
            threads = [threading.Thread(target=descend, args=(200,)) for _ in range(8)]
            [thread.start() for thread in threads]
            [thread.join() for thread in threads]
        threading.Thread(target=forever, daemon=True).start()
    """)
    assert here.functions()["bottom"]["calls"] >= 800
    paths = [row["path"] for row in here.rows("program")]
    assert max(map(len, paths)) < 12, "recursion is folded"
