"""What sampling Python costs, and how well it divides a program's time."""

import atexit
import json
import signal
from functools import partial
from pathlib import Path

from bench.figures import Series, print_table, print_targets, take_turns
from bench.tools import PROGRAMS, PYTHON, ROOT, Worker, execute, read_rows, under_jitscope, weigh

WHOLE_PROGRAM = {"parse": 0.4, "wait_for_data": 0.3, "tidy": 0.3, "fit": 0.6, "validate": 0.2}
SLICES = {"stages of 100 ms": 0.1, "stages of 3 ms": 0.003, "stages of 0.1 ms": 0.0001}
WORKLOADS = {"flat": "one thread", "threads": "8 busy threads", "deep": "200 frames deep"}
BUSY = """
import sys, time
def descend(depth):
    return descend(depth - 1) if depth else sum(i for i in range(100))
end = time.monotonic() + float(sys.argv[1])
while time.monotonic() < end:
    descend(time.monotonic_ns() % 100)
"""


def compare_stages(profile, own_ns):
    """Return the worst stage's error and the unexplained time, in percent of the wall time."""
    [summary] = read_rows(profile, "summary")
    rows = read_rows(profile, "program")
    shown_ns = {row["name"]: row["total_ns"] for row in rows if row["path"][-2:-1] == ["main"]}
    worst_ns = max(abs(shown_ns.get(stage, 0) - ns) for stage, ns in own_ns.items())
    return [100 * ns / summary["wall_ns"] for ns in (worst_ns, summary["unexplained_ns"])]


def measure_accuracy(folder, rounds):
    profile = folder / "stages.jitscope"

    def run_whole_program():
        execute(*under_jitscope(profile), ROOT / "examples/whole_program.py")
        return compare_stages(profile, {stage: 1e9 * s for stage, s in WHOLE_PROGRAM.items()})

    def run_mix(seconds):
        printed = execute(*under_jitscope(profile), PROGRAMS / "stages.py", seconds).output
        return compare_stages(profile, json.loads(printed))

    programs = {"whole_program.py": run_whole_program}
    programs |= {name: partial(run_mix, seconds) for name, seconds in SLICES.items()}
    worst = {
        name: [max(each) for each in zip(*(run() for _ in range(min(rounds, 3))), strict=True)]
        for name, run in programs.items()
    }
    rows = [[name, f"{error:.2f}", f"{left:.2f}"] for name, (error, left) in worst.items()]
    print_table("Stages", ["Program", "Worst error, in points", "Unexplained, %"], rows)
    errors, lefts = zip(*worst.values(), strict=True)
    return [("worst stage's error, in points", max(errors), 3), ("% unexplained", max(lefts), 5)]


class TurnTaker(Worker):
    """It is stopped between its turns, or its sampler would be a load on the others."""

    def __init__(self, *command, **variables):
        super().__init__(*command, **variables)
        super().time("flat", 1)
        self._signal = self._process.send_signal
        self._signal(signal.SIGSTOP)
        atexit.register(self._process.kill)

    def time(self, workload, *arguments):
        self._signal(signal.SIGCONT)
        elapsed = super().time(workload, *arguments)
        self._signal(signal.SIGSTOP)
        return elapsed

    def close(self):
        self._signal(signal.SIGCONT)
        self._process.communicate()


def measure_cost(folder, rounds):
    program = PROGRAMS / "pure_python.py"
    spy = [Path(PYTHON).with_name("py-spy"), "record", "--format=raw", "-o", folder / "spy", "--"]
    # py-spy's own words must not be taken for the program's.
    spied = ["sh", "-c", 'exec "$@" 3>&1 >/dev/null', "-", *spy, "sh", "-c", 'exec "$@" >&3', "-"]
    starters = {
        "plain": lambda: TurnTaker(PYTHON, program),
        "plain again": lambda: TurnTaker(PYTHON, program),
        "jitscope": lambda: TurnTaker(*under_jitscope(folder / "pure.jitscope"), program),
        "py-spy": lambda: TurnTaker(*spied, PYTHON, program),
        "pyinstrument": lambda: TurnTaker(PYTHON, program, PEER="pyinstrument"),
    }
    # Two processes differ by the luck of their addresses, so each round has new ones.
    ratios = {workload: {name: Series() for name in starters} for workload in WORKLOADS}
    for _ in range(rounds):
        workers = {name: start() for name, start in starters.items()}
        for workload, by_tool in ratios.items():
            # Short turns see the same machine, but 8 threads must each outlast a turn at the GIL.
            steps, count = (400_000, 5) if workload == "threads" else (100_000, 21)
            turns = {name: partial(w.time, workload, steps) for name, w in workers.items()}
            times = take_turns(turns, count)
            for name, series in by_tool.items():
                series.append((times[name] / times["plain"]).median)
        for worker in workers.values():
            worker.close()

    tools = list(starters)[1:]
    rows = [[WORKLOADS[w], *(f"{ratios[w][tool]:.3f}" for tool in tools)] for w in WORKLOADS]
    print_table("Pure Python, over its plain time", ["Workload", *tools], rows)
    targets = []
    for workload, by_tool in ratios.items():
        own = by_tool["jitscope"]
        over_peers = max((own / by_tool[peer]).median for peer in ("py-spy", "pyinstrument"))
        targets.append((f"{WORKLOADS[workload]}, over plain", own.median, 1.02))
        targets.append((f"{WORKLOADS[workload]}, over the quicker peer", over_peers, 1))
    return targets


def measure_hot_call(folder, rounds):
    ratios = Series()
    for _ in range(min(rounds, 7)):
        workers = {
            name: Worker(*under_jitscope(folder / name, *options), PROGRAMS / "calls.py")
            for name, options in (("sampled", ()), ("unsampled", ("--no-python",)))
        }
        times = take_turns({n: partial(w.time, "python", 10**6) for n, w in workers.items()}, 7)
        ratios.append((times["sampled"] / times["unsampled"]).median)
        for worker in workers.values():
            worker.close()
    return [("a hot call from Python, over --no-python", ratios.median, 1.1)]


def measure_memory(folder):
    short, long = (
        weigh(*under_jitscope(folder / "busy.jitscope"), "-c", BUSY, seconds).megabytes
        for seconds in (6, 60)
    )
    return [(f"peak memory after 60 s ({long:.1f} MiB), over that after 6 s", long / short, 1.1)]


def run(folder, rounds):
    targets = measure_accuracy(folder, rounds) + measure_cost(folder, rounds)
    print_targets("Python", targets + measure_hot_call(folder, rounds) + measure_memory(folder))
