"""Building and starting the programs that are measured."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
PROGRAMS = ROOT / "bench/programs"
PYTHON = sys.executable
JITSCOPE = Path(PYTHON).with_name("jitscope")

_LIBRARIES = ROOT / "build/lib"
PROFILED = (
    f"-fpass-plugin={_LIBRARIES}/JitscopePlugin.so",
    f"-L{_LIBRARIES}",
    f"-Wl,-rpath,{_LIBRARIES}",
    "-ljitscope_rt",
)


def build(source, output, *flags, options=""):
    command = ["clang++", "-std=c++20", "-O2", "-pthread", f"-I{ROOT}/include", PROGRAMS / source]
    environment = {**os.environ, "JITSCOPE_OPTIONS": options}
    subprocess.run([*command, "-o", output, *flags], check=True, env=environment)
    return output


def under_jitscope(profile, *options):
    """Return what takes the place of "python" in a command."""
    return [JITSCOPE, "run", "--quiet", "-o", profile, *options]


def read_rows(profile, view):
    command = [JITSCOPE, "report", profile, "--view", view, "--format", "json"]
    return json.loads(subprocess.check_output(command))["rows"]


class Finished(NamedTuple):
    output: str
    seconds: float
    megabytes: float | None = None


def execute(*command, keep_output=True, **variables):
    """Run a program to its end, and return its output and its wall time."""
    start = time.perf_counter()
    finished = subprocess.run(
        list(map(str, command)),
        stdout=subprocess.PIPE if keep_output else subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        env={**os.environ, **variables},
    )
    if finished.returncode:
        raise RuntimeError(f"{' '.join(finished.args)} failed: {finished.stderr}")
    return Finished(finished.stdout, time.perf_counter() - start)


def weigh(*command, **options):
    """The same, with its peak memory. A child of this process would start with our own peak."""
    with tempfile.NamedTemporaryFile("r") as kilobytes:
        finished = execute("time", "--format=%M", f"--output={kilobytes.name}", *command, **options)
        return finished._replace(megabytes=int(kilobytes.read()) / 1024)


class Worker:
    """A program that stays warm. It reads "WORKLOAD [ARGUMENT]" and prints "NS [RESULT]"."""

    def __init__(self, *command, **variables):
        self._process = subprocess.Popen(
            list(map(str, command)),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env={**os.environ, **{name: str(value) for name, value in variables.items()}},
        )
        #: What each workload last computed.
        self.results = {}

    def time(self, workload, *arguments):
        print(workload, *arguments, file=self._process.stdin, flush=True)
        if not (answer := self._process.stdout.readline()):
            raise RuntimeError(f"{' '.join(self._process.args)} ended during {workload}")
        elapsed, _, self.results[workload] = answer.strip().partition(" ")
        return float(elapsed)

    def close(self):
        self._process.communicate()
        if self._process.returncode:
            raise subprocess.CalledProcessError(self._process.returncode, self._process.args)
