"""The things that people put after "jitscope run", or after "jitscope" alone."""

import os
import shutil
import signal
import sys
import sysconfig
import venv
import zipapp
from pathlib import Path

import pytest

BIN = Path(sys.executable).parent

# A region stands in for a jitted call wherever Numba is not the point, as it needs no compiling.
PROGRAM = """
import os, sys, jitscope
with jitscope.region("work"):
    print(sys.argv, sys.orig_argv[1:], sys.executable, sys.path, sys.flags, sys.stdin.read())
    print(sorted(os.environ.items()), type(sys.stdout.buffer))
    print("said", file=sys.stderr)
sys.exit(7)
"""


@pytest.fixture(autouse=True)
def activate(here):
    here.env["PATH"] = f"{here.path}/bin:{BIN}:{here.env['PATH']}"
    here.write("script.py", PROGRAM)


def write_command(here, name, source):
    (here.path / here.write(name, source)).chmod(0o755)
    return name


@pytest.mark.parametrize(
    "command",
    [
        ["python", "-u", "script.py", "--quiet", "two words"],
        ["python3", "-X", "dev", "-Om", "script"],
        [sys.executable, "-c", PROGRAM, "-I"],
        ["tool", "-o", "x"],
        ["found-by-env"],
        ["nice", "python", "script.py"],
        ["./job.sh", "argument"],
    ],
    ids=lambda command: Path(command[0]).name,
)
@pytest.mark.parametrize("search_path", [{}, {"PYTHONPATH": "lib"}], ids=["", "PYTHONPATH"])
def test_a_command_runs_as_from_the_shell(here, command, search_path):
    write_command(here, "bin/tool", f"#!{sys.executable}{PROGRAM}")
    write_command(here, "bin/found-by-env", f"#!/usr/bin/env python{PROGRAM}")
    write_command(here, "job.sh", "#!/bin/sh\nPYTHONPATH=src:$PYTHONPATH python script.py $0 $1")
    given = {"status": 7, "input": "typed", "env": search_path}
    plain, profiled = here.execute(*command, **given), here.run(*command, **given)
    assert profiled.stdout == plain.stdout
    assert profiled.stderr.startswith("said\nWall time")
    assert here.tree() == {"work": 1}
    assert here.warnings() == []


@pytest.mark.parametrize("run", [["run"], [], ["--quiet"], ["-o", "profile.jitscope"]])
@pytest.mark.parametrize("program", [["script.py"], ["-c", PROGRAM]], ids=["script", "code"])
def test_run_may_be_left_out(here, run, program):
    plain = here.python(*program, "--html", status=7)
    assert here.jitscope(*run, *program, "--html", status=7).stdout == plain.stdout
    assert here.tree() == {"work": 1}


def test_pytest(here):
    here.write(
        "test_it.py",
        """
        from numba import njit

        @njit
        def work():
            return 1

        def test_passes(): assert work() == 1
        def test_fails(): assert work() == 2
        def test_is_not_reached(): work()
        """,
    )
    result = here.run("pytest", "-x", status=1)
    assert "1 failed, 1 passed in" in result.stdout
    assert result.stderr.partition("\n")[0].endswith("s: pytest -x")
    assert here.calls() == {"work": 2}
    callers = [row["path"] for row in here.rows("program") if row["kind"] == "jitted"]
    assert sorted(callers) == [["test_fails", "work"], ["test_passes", "work"]]


def test_our_own_environment_need_not_be_activated(here):
    result = here.run("pytest", "--version", env={"PATH": str(here.path)})
    assert result.stdout.startswith("pytest ")
    assert "Wall time" in result.stderr


@pytest.mark.parametrize("kind", ["script", "foreign first line", "folder", "zip"])
def test_what_python_can_run_comes_before_the_path(here, kind):
    write_command(here, "bin/tool", "#!/bin/sh\necho from the path")
    if kind in ("folder", "zip"):
        here.write("source/__main__.py", "print('from here')")
        make = zipapp.create_archive if kind == "zip" else shutil.copytree
        make(here.path / "source", here.path / "tool")
    else:
        first = "" if kind == "script" else "#!/usr/bin/env -S uv run --script\n"
        write_command(here, "tool", first + "print('from here')")
    assert here.run("tool").stdout == "from here\n"


def test_a_folder_that_python_cannot_run_does_not_hide_a_command(here):
    write_command(here, "bin/tool", f"#!{sys.executable}\nprint('from the path')")
    here.write("tool/__init__.py", "")
    assert here.run("tool").stdout == "from the path\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "-c"], "nothing to run"),
        (["run", "no-such-tool"], "no such command on the PATH"),
        (["run", "python", "missing.py"], "cannot run missing.py: No such file"),
        (["run", "-o", "script.py", "python", "script.py"], "would overwrite script.py"),
        (["run", "python", "-uI", "script.py"], "option -I would keep the profiler from starting"),
        (["run", "data"], "cannot run data: it is a folder with no __main__.py"),
        (["run", "data/a.json"], "cannot run data/a.json: it holds data"),
        (["run", "data/a.md"], "cannot run data/a.md: it is not Python (line 2: "),
        (["run", "data/a.png"], "cannot run data/a.png: it is a binary file"),
        (["run", "data/a.sh"], "cannot run data/a.sh: it is not Python, and not executable"),
        (["run", "./broken"], "cannot start ./broken: No such file"),
        (["data/a.jitscope"], "To see it: jitscope report data/a.jitscope"),
        (["missing.py"], "cannot run missing.py: No such file"),
        (["reprot"], "'reprot' is neither a file nor one of jitscope's commands, which are run, "),
        (["true"], "To profile that program: jitscope run true"),
        (["--quiet", "run", "script.py"], "the options go after run"),
    ],
)
def test_what_cannot_run_is_refused_and_costs_no_profile(here, arguments, message):
    here.write("data/a.json", '{"cells": [1, 2]}')
    here.write("data/a.md", "# Notes\nSome words.")
    here.write("data/a.png", "PNG\0")
    here.write("data/a.sh", "#!/bin/sh\necho ran")
    here.write("data/a.jitscope", '{"format":"jitscope","version":1}')
    write_command(here, "broken", "#!/no/such/bash\n")
    here.write("profile.jitscope", "earlier")
    result = here.jitscope(*arguments, status=2)
    assert message in result.stderr
    assert result.stdout == ""
    assert (here.path / "profile.jitscope").read_text() == "earlier"


def test_another_python_is_profiled_only_if_it_has_jitscope(here):
    venv.create(here.path / "other", symlinks=True)
    write_command(here, "bin/tool", f"#!{here.path}/other/bin/python{PROGRAM}")
    for command in (["other/bin/python", "script.py"], ["tool"]):
        assert "jitscope is not installed for " in here.run(*command, status=2).stderr

    [site] = here.path.glob("other/lib/*/site-packages")
    here.write(
        site / "ours.pth", f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})"
    )
    assert here.run("tool", status=7).stdout == here.execute("tool", status=7).stdout
    assert here.tree() == {"work": 1}


def test_an_earlier_profile_cannot_pass_for_a_run_that_recorded_nothing(here):
    here.write("profile.jitscope", "earlier")
    result = here.run("sh", "-c", "echo ran; exit 3", status=3)
    assert result.stdout == "ran\n"
    assert "nothing was recorded: sh ran no Python that has jitscope" in result.stderr
    assert not (here.path / "profile.jitscope").exists()
    assert (here.path / "profile.jitscope.old").read_text() == "earlier"


def test_each_python_of_a_shell_script_counts(here):
    (here.path / "tmp").mkdir()
    text = "python script.py; jitscope run -o own.jitscope script.py; python script.py"
    here.run("--html=page.html", "sh", "-c", text, status=7, env={"TMPDIR": f"{here.path}/tmp"})
    assert here.tree() == {"work": 2}
    assert "work" in (here.path / "page.html").read_text()
    assert list((here.path / "tmp").iterdir()) == []
    os.replace(here.path / "own.jitscope", here.path / "profile.jitscope")
    assert here.tree() == {"work": 1}


def test_a_signal_reaches_a_wrapped_program_and_its_profile_is_kept(here):
    source = "import jitscope\nwith jitscope.region('work'): print(flush=True); input()"
    process = here.start("nice", "python", "-c", source)
    process.terminate()
    assert process.wait(timeout=120) == -signal.SIGTERM
    process.communicate()
    assert here.tree() == {"work": 1}
