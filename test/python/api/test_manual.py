"""Runs the commands that the manual shows."""

import re
import shutil
import sys
from pathlib import Path

import pytest
from conftest import PROGRAMS, ROOT


def run_commands(here, page):
    """Return the output of each shell block of the page."""
    shutil.copytree(ROOT / "examples", here.path / "examples")
    path = {"PATH": f"{Path(sys.executable).parent}:{here.env['PATH']}"}
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)
    # A synopsis has words in capitals, and installing is the set-up's job.
    scripts = [block for block in blocks if not re.search(r"\[[A-Z]|pip install", block)]
    assert scripts
    return [
        here.execute("bash", "-ec", f"exec 2>&1\n{script}", env=path).stdout for script in scripts
    ]


def test_the_tutorial_finds_what_it_says_and_ends_faster(here):
    slow, better, fast, *rest = run_commands(here, "tutorial.md")
    assert "cache=True" in slow
    assert "Allocation in a loop in nearest, line 11" in slow
    [left] = re.findall(r"^\* .*", better, re.M)
    assert "Python called nearest" in left
    # Passing a row to a function counts references, which on some processors is worth a mention.
    assert not re.search(r"^\* (?!Counting references in assign)", fast, re.M)
    shown = "\n".join([slow, better, fast, *rest])
    assert "centres: layout strided -> C-contiguous" in shown
    assert re.search(r"faster .*nearest", shown)
    assert len(set(re.findall(r"^inertia .*", shown, re.M))) == 1
    assert "passed" in shown


@pytest.mark.parametrize(
    ("page", "program"),
    [
        ("explain.md", "nested_delays.py"),
        ("exports.md", "nested_delays.py"),
        ("jax.md", "jax_steps.py"),
        ("lines.md", "nested_delays.py"),
        ("processes.md", "nested_delays.py"),
        ("program.md", "nested_delays.py"),
        ("timeline.md", "nested_delays.py"),
    ],
)
def test_a_pages_commands_work(here, page, program):
    shutil.copy(PROGRAMS / program, here.path / "script.py")
    assert "Wall time" in "".join(run_commands(here, page))
