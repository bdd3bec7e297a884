"""What profiling does to realistic Numba programs."""

import math
import statistics
import subprocess
from functools import partial

from bench.figures import print_table, print_targets, take_turns
from bench.tools import PROGRAMS, PYTHON, Worker, under_jitscope

PROGRAM = PROGRAMS / "kernels"
MODES = {"default": (), "--blocks": ("--blocks",), "--min-size 0": ("--min-size=0",)}


def list_kernels():
    return subprocess.check_output([PYTHON, PROGRAM, "--list"], text=True).split()


def start(*python):
    # An idle OpenMP worker would spin through the next contender's turn.
    return Worker(*python, PROGRAM, OMP_WAIT_POLICY="passive")


def compare(workers, kernel, rounds):
    times = take_turns(
        {name: partial(w.time, kernel, "run") for name, w in workers.items()}, rounds
    )
    results = {worker.results[kernel] for worker in workers.values()}
    assert len(results) == 1, f"profiling changed the result of {kernel}: {results}"
    return times


def print_estimates(times, estimates):
    """Compare them wherever the overhead exceeds 5% by more than chance could explain."""
    rows, factors = [], []
    for (kernel, mode), estimate in estimates.items():
        plain = times[kernel]["plain"]
        added = times[kernel][mode] - plain
        chance = added.spread + abs((times[kernel]["plain again"] - plain).median)
        if (added.median - chance) / plain.median > 0.05:
            if mode == "default":
                factors.append(max(estimate / added.median, added.median / estimate))
            figures = (
                f"{added / 1e6:.1f}",
                f"{estimate / 1e6:.1f}",
                f"{estimate / added.median:.2f}",
            )
            rows.append([kernel, mode, *figures])
    headings = ["Kernel", "Options", "Measured ms", "Estimated ms", "Ratio"]
    print_table("The summary's estimate, where overhead exceeds 5%", headings, rows)
    return max(factors, default=math.nan)


def run(folder, rounds):
    # The second plain process shows how much of a ratio is chance.
    workers = {"plain": start(PYTHON), "plain again": start(PYTHON)}
    for mode, options in MODES.items():
        workers[mode] = start(*under_jitscope(folder / f"{mode}.jitscope", *options))
    times = {kernel: compare(workers, kernel, rounds) for kernel in list_kernels()}
    estimates = {(k, mode): workers[mode].time(k, "estimate") for k in times for mode in MODES}
    for worker in workers.values():
        worker.close()

    columns = list(workers)[1:]
    ratios = {name: {k: times[k][name] / times[k]["plain"] for k in times} for name in columns}
    medians = {name: [ratio.median for ratio in ratios[name].values()] for name in columns}
    means = {name: statistics.geometric_mean(medians[name]) for name in columns}
    rows = [
        [kernel, f"{times[kernel]['plain'].median / 1e6:.1f}"]
        + [f"{ratios[name][kernel]:.2f}" for name in columns]
        for kernel in times
    ]
    rows.append(["geometric mean", "", *(f"{means[name]:.3f}" for name in columns)])
    print_table(
        "Run time, as a multiple of the plain run's", ["Kernel", "Plain ms", *columns], rows
    )
    worst_factor = print_estimates(times, estimates)
    print_targets(
        "kernels",
        [
            ("geometric mean", means["default"], 1.02),
            ("slowest kernel", max(medians["default"]), 1.1),
            ("geometric mean with `--blocks`", means["--blocks"], 1.05),
            ("worst factor between estimate and measurement, by default", worst_factor, 2),
        ],
    )
