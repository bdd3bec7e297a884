import json
import os
import shutil
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROGRAMS = Path(__file__).parent / "programs"
JITSCOPE = str(Path(sys.executable).parent / "jitscope")


class Workspace:
    """A user's folder. Programs run in processes of their own, as hooks and caches persist."""

    def __init__(self, path):
        self.path = path
        self.env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("NUMBA_", "PYTHON", "JITSCOPE_", "NO_COLOR"))
        }
        # Another Numba to test against.
        if site := os.environ.get("JITSCOPE_TEST_SITE"):
            self.env["PYTHONPATH"] = site
        #: By this process's clock, how long the command took that last wrote profile.jitscope.
        self.writer_ns = None

    def write(self, name, source):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_text(textwrap.dedent(source))
        return name

    def start(self, *arguments, **options):
        """Start "jitscope run", and wait for the program's first line."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [JITSCOPE, "run", *arguments]
        process = subprocess.Popen(
            command, cwd=self.path, env=self.env, text=True, **pipes, **options
        )
        assert process.stdout.readline(), process.communicate()
        return process

    def copy_programs(self):
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(PROGRAMS, self.path, dirs_exist_ok=True, ignore=ignore)

    def execute(self, *command, status=0, env=None, **options):
        earlier_profile, start_ns = self._identify_profile(), time.monotonic_ns()
        result = subprocess.run(
            command,
            cwd=self.path,
            env={**self.env, **(env or {})},
            capture_output=True,
            text=True,
            timeout=900,
            **{"input": "", **options},
        )
        if self._identify_profile() != earlier_profile:
            self.writer_ns = time.monotonic_ns() - start_ns
        assert status is None or result.returncode == status, result.stdout + result.stderr
        return result

    def _identify_profile(self):
        try:
            status = (self.path / "profile.jitscope").stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns

    def python(self, *arguments, **options):
        return self.execute(sys.executable, *arguments, **options)

    def jitscope(self, *arguments, **options):
        return self.execute(JITSCOPE, *arguments, **options)

    def run(self, *arguments, **options):
        return self.jitscope("run", *arguments, **options)

    def profile(self, source, *options):
        """Profile a script, and check that it prints what a plain run does."""
        self.write("script.py", source)
        earlier_profile = self._identify_profile()
        profiled = self.run(*options, "script.py")
        # Otherwise the test would go on to check what an earlier run had left.
        if not any(str(option).startswith(("-o", "--output")) for option in options):
            assert self._identify_profile() != earlier_profile, "the run wrote no profile"
        assert profiled.stdout == self.python("script.py").stdout
        return profiled

    def view(self, name):
        output = self.jitscope("report", "profile.jitscope", "--view", name, "--format", "json")
        return json.loads(output.stdout)

    def rows(self, view):
        return self.view(view)["rows"]

    def warnings(self):
        return self.view("summary")["warnings"]

    def functions(self):
        return {row["name"]: row for row in self.rows("functions")}

    def calls(self):
        return {name: row["calls"] for name, row in self.functions().items()}

    def tree(self):
        """Calls by path, as in "a/b", summed over signatures."""
        calls = {}
        for row in self.rows("tree"):
            path = "/".join(row["path"])
            calls[path] = None if row["calls"] is None else calls.get(path, 0) + row["calls"]
        return calls

    def check_times_add_up(self, **bounds):
        """Check the summary against clocks other than jitscope's, and the views against it.

        A keyword gives a field of the summary the least and the most that it can be. They must be
        times of something that lies inside that field's span, and of something around it, so that
        no load on the machine can cross them. test_clocks.py shows how a program takes such times.
        """
        [summary] = self.rows("summary")
        # The report finds other_ns by subtraction, so the three parts always make up the wall time.
        # What can be wrong is the wall time itself, or that the other two leave nothing over.
        assert summary["wall_ns"] < self.writer_ns
        assert summary["compile_ns"] + summary["jitted_ns"] < summary["wall_ns"]
        background = summary["background_compile_ns"] + summary["background_jitted_ns"]
        assert background <= summary["background_threads"] * self.writer_ns
        for field, (least, most) in bounds.items():
            assert 0 < least <= most, field
            # Probes may read the processor's counter, which is only calibrated against the clock.
            assert 0.99 * least <= summary[field] <= 1.01 * most, (field, least, most, summary)

        jitted = summary["jitted_ns"] + summary["background_jitted_ns"]
        assert jitted > 0
        for view in ("functions", "signatures", "tree"):
            rows = self.rows(view)
            assert sum(row["self_ns"] for row in rows) == jitted
            assert all(row["self_ns"] <= row["total_ns"] <= jitted for row in rows)
        assert sum(row["total_ns"] for row in self.rows("tree") if len(row["path"]) == 1) == jitted

        compiling = summary["compile_ns"] + summary["background_compile_ns"]
        rows = self.rows("compilations")
        assert sum(row["self_ns"] for row in rows) == compiling
        assert sum(row["total_ns"] for row in rows if row["depth"] == 0) == compiling
        assert all(sum(row["phases"].values()) == row["self_ns"] for row in rows)


@pytest.fixture
def here(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    """A folder with a profile of programs/awkward.py, and its page."""
    folder = Workspace(tmp_path_factory.mktemp("awkward"))
    folder.copy_programs()
    folder.run("--timeline", "--lines", "--coverage", "--html=profile.html", "awkward.py")
    return folder
