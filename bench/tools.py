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
    megabytes: float


def execute(*command, keep_output=True, **variables):
    """Run a program to its end, and return its output, wall time and peak memory."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            stdout=output if keep_output else subprocess.DEVNULL,
            stderr=errors,
            env={**os.environ, **variables},
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise RuntimeError(f"{' '.join(process.args)} failed: {errors.read()}")
        return Finished(output.read(), seconds, usage.ru_maxrss / 1024)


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
