"""Whether the advice of --explain pays, and what --explain costs."""

import statistics
import subprocess
from functools import partial

from bench import kernels
from bench.figures import print_table, print_targets, take_turns
from bench.tools import PROGRAMS, PYTHON, Worker, read_rows, under_jitscope

ADVICE = PROGRAMS / "advice"
MODES = {"--lines": "--lines", "--lines again": "--lines", "--explain": "--explain"}


def list_findings(profile):
    """The others are about compiling and calling, and need no samples."""
    return [row for row in read_rows(profile, "findings") if ", line " in row["problem"]]


def prove_advice(rounds):
    names = subprocess.check_output([PYTHON, ADVICE, "--list"], text=True).split()
    worker = Worker(PYTHON, ADVICE, OMP_WAIT_POLICY="passive")
    ratios = {}
    for name in names:
        if (mended := f"{name}_mended") in names:
            pair = {each: partial(worker.time, each, 0.02) for each in (name, mended)}
            times = take_turns(pair, rounds)
            ratios[name] = times[name] / times[mended]
    worker.close()
    rows = [[name, f"{ratio:.1f}"] for name, ratio in ratios.items()]
    print_table("How many times faster the advice makes each kernel", ["Kernel", "Gain"], rows)
    return min(ratio.median for ratio in ratios.values())


def measure_compiling(folder):
    """Return the seconds of the kernels' first runs and of the end, where the explaining is."""

    def measure(option):
        profile = folder / "compiling.jitscope"
        worker = kernels.start(*under_jitscope(profile, option))
        for kernel in kernels.list_kernels():
            worker.time(kernel, "run")
        worker.close()
        [summary] = read_rows(profile, "summary")
        return (summary["wall_ns"] - summary["jitted_ns"]) / 1e9

    times = take_turns({mode: partial(measure, mode) for mode in ("--lines", "--explain")}, 3)
    added = times["--explain"] - times["--lines"]
    print_table(
        "Seconds outside jitted code, to compile and run each kernel once",
        ["--lines", "Added by --explain"],
        [[f"{times['--lines']:.1f}", f"{added:.1f}"]],
    )
    return added.median / max(2, times["--lines"].median / 10)


def run(folder, rounds):
    least_gain = prove_advice(rounds)
    workers = {
        mode: kernels.start(*under_jitscope(folder / f"{mode}.jitscope", option))
        for mode, option in MODES.items()
    }
    times = [kernels.compare(workers, kernel, rounds) for kernel in kernels.list_kernels()]
    for worker in workers.values():
        worker.close()
    means = {
        mode: statistics.geometric_mean((each[mode] / each["--lines"]).median for each in times)
        for mode in list(MODES)[1:]
    }
    print_table(
        "The kernels' run time, as a multiple of that with --lines",
        ["", "Geometric mean"],
        [[mode, f"{mean:.3f}"] for mode, mean in means.items()],
    )
    print_table(
        "The findings for the kernels, which a reader has to judge",
        ["Kind", "Finding"],
        [[row["kind"], row["problem"]] for row in list_findings(folder / "--explain.jitscope")],
    )
    print_targets(
        "explain",
        [
            ("time left by the advice that gains least", 1 / least_gain, 0.9),
            ("geometric mean with `--explain`", means["--explain"], 1.03),
            ("added time, over the larger of 10% and 2 s", measure_compiling(folder), 1),
        ],
    )
