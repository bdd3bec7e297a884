"""The Pythons that a program starts through subprocess."""

import sys
import venv
from pathlib import Path

import pytest
from conftest import JITSCOPE

# A region stands in for a jitted call wherever Numba is not the point, as it needs no compiling.
CHILD = """
import os, sys, jitscope
with jitscope.region(sys.argv[1]):
    print(sys.argv, sys.path, sorted(os.environ.items()), flush=True)
sys.exit(3)
"""
HEADER = """
import os, subprocess, sys

def run(*args, **options):
    ended = subprocess.run(*args, capture_output=True, **options)
    print(ended.args, ended.returncode, ended.stdout, ended.stderr, flush=True)
"""
KERNEL = """
from numba import njit

@njit
def work():
    return 1
"""


@pytest.fixture(autouse=True)
def activate(here):
    here.env["PATH"] = f"{here.path}:{Path(sys.executable).parent}:{here.env['PATH']}"
    here.write("child.py", CHILD)


def profile(here, body, *options):
    """This also checks that each child's output and status are those of a plain run."""
    here.write("body.py", body)
    return here.profile(HEADER + (here.path / "body.py").read_text(), *options)


def count_processes(here):
    return here.rows("summary")[0]["processes"]


def test_each_way_to_start_a_child_is_followed(here):
    for name, source in (
        ("tool", f"#!{sys.executable}{CHILD}"),
        ("job", "#!/usr/bin/env bash\n# It runs python -I.\npython child.py job"),
    ):
        (here.path / here.write(name, source)).chmod(0o755)
    profile(
        here,
        """
        import asyncio, pathlib
        run([sys.executable, "child.py", "list"])
        run([pathlib.Path(sys.executable), b"child.py", "own env"], env={"PYTHONPATH": ""})
        run(["python", "child.py", "executable"], executable=sys.executable, cwd=".")
        run("python child.py shell", shell=True)
        run("cd . && tool 'script in shell'", shell=True)
        run(["tool", "script"])
        run(["job"])
        run(["timeout", "600", "python", "-u", "child.py", "wrapped"])
        run(["python", "-c", "import subprocess; subprocess.run(['tool', 'grandchild'])"])
        os.putenv("UNSEEN_BY_PYTHON", "1")
        run(["python", "child.py", "putenv"])

        async def main():
            await (await asyncio.create_subprocess_exec("tool", "asyncio")).wait()
        asyncio.run(main())
        """,
    )
    names = ["list", "own env", "executable", "shell", "script in shell", "script", "job"]
    assert here.tree() == dict.fromkeys([*names, "wrapped", "grandchild", "putenv", "asyncio"], 1)
    assert here.warnings() == []


def test_other_children_run_untouched(here):
    venv.create(here.path / "bare", symlinks=True)
    profile(
        here,
        """
        import traceback
        show = "import os, sys; print(dict(os.environ), sys.path, sorted(sys.modules))"
        run(["bare/bin/python", "-c", show])
        run(["python", "-I", "-c", show])
        run(["python", "-X", "utf8", "-uS", "-c", show])
        run(["env"])
        run("python -V; echo $PYTHONPATH", shell=True)
        print(subprocess.check_output(iter(["python", "-V"])))
        for bad in (["/no/such/python"], [], [1], ["python", "a\\0"]):
            try:
                subprocess.run(bad)
            except Exception:
                print(traceback.format_exc())
        """,
    )
    assert count_processes(here) == 1
    assert here.warnings() == []


def test_a_child_with_a_limit_on_memory_has_all_of_it(here):
    profile(here, "run('ulimit -v 200000; python -c \"print(len(bytes(150 << 20)))\"', shell=True)")
    assert count_processes(here) == 1


def test_a_child_that_cannot_be_profiled_runs_all_the_same(here):
    here.write("site/numba/__init__.py", "__version__ = '0.61.2'")
    profile(here, "run([sys.executable, 'child.py', 'child'], env={'PYTHONPATH': 'site'})")
    assert count_processes(here) == 1
    assert here.warnings() == []


@pytest.mark.parametrize(
    "command",
    [
        [JITSCOPE, "run"],
        ["python", "-m", "jitscope"],
        ["sh", "-c", 'python -V; "$0" "$@"', JITSCOPE],
    ],
    ids=["command", "module", "shell"],
)
def test_a_child_under_its_own_run_keeps_its_own_profile(here, command):
    body = f"run({command} + ['--quiet', '-o', 'own', 'child.py', 'child'])"
    assert "JITSCOPE" not in here.run(here.write("script.py", HEADER + body)).stdout
    assert here.tree() == {}
    assert here.warnings() == []
    (here.path / "own").replace(here.path / "profile.jitscope")
    assert here.tree() == {"child": 1}


def test_a_killed_child_is_missed(here):
    profile(here, "run(['python', '-c', 'import os; os.kill(os.getpid(), 9)'])")
    [warning] = here.warnings()
    assert "were killed or are still running: 1" in warning


def test_a_child_says_nothing_of_its_compilations(here):
    here.write("kernel.py", KERNEL + "work()")
    script = here.write("script.py", HEADER + "run(['python', 'kernel.py'])")
    assert here.run("--log-compilations", script).stdout == "['python', 'kernel.py'] 0 b'' b''\n"
    assert here.calls() == {"work": 1}


def test_xdist_workers(here):
    tests = "".join(f"def test_{number}(): assert work() == 1\n" for number in range(6))
    here.write("test_it.py", KERNEL + tests)
    assert "6 passed in" in here.run("pytest", "-n2").stdout
    assert here.calls() == {"work": 6}
    assert count_processes(here) == 3
    assert here.warnings() == []


@pytest.mark.parametrize("is_followed", [True, False])
def test_no_children(here, is_followed):
    profile(
        here,
        """
        import jitscope, multiprocess

        def work(name):
            import jitscope
            with jitscope.region(name):
                return name

        if __name__ == "__main__":
            work("parent")
            run(["python", "child.py", "child"])
            for method in ("fork", "spawn"):
                with multiprocess.get_context(method).Pool(1) as pool:
                    print(pool.map(work, [method]))
        """,
        *([] if is_followed else ["--no-children"]),
    )
    names = ["parent", "child", "fork", "spawn"] if is_followed else ["parent"]
    assert here.tree() == dict.fromkeys(names, 1)
    assert here.warnings() == []
