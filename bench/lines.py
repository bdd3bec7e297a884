"""What --lines and --coverage cost, beside an ordinary profile."""

import statistics

from bench import kernels
from bench.figures import print_table, print_targets
from bench.tools import PYTHON, under_jitscope

MODES = {"default": (), "default again": (), "--lines": ("--lines",), "--coverage": ("--coverage",)}


def run(folder, rounds):
    workers = {
        mode: kernels.start(*under_jitscope(folder / f"{mode}.jitscope", *options))
        for mode, options in MODES.items()
    }
    # All that profila needs of Numba. Its debugger's stops would come on top of this.
    workers["NUMBA_DEBUGINFO=1, unprofiled"] = kernels.start(PYTHON, NUMBA_DEBUGINFO=1)
    times = [kernels.compare(workers, kernel, rounds) for kernel in kernels.list_kernels()]
    for worker in workers.values():
        worker.close()

    ratios = {
        mode: [(each[mode] / each["default"]).median for each in times]
        for mode in list(workers)[1:]
    }
    means = {mode: statistics.geometric_mean(ratios[mode]) for mode in ratios}
    print_table(
        "The kernels' run time, as a multiple of an ordinary profile's",
        ["", "Geometric mean", "Slowest kernel"],
        [[mode, f"{means[mode]:.3f}", f"{max(ratios[mode]):.2f}"] for mode in ratios],
    )
    print_targets("lines", [("geometric mean with `--lines`", means["--lines"], 1.05)])
