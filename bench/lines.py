"""What --lines and --coverage cost, beside an ordinary profile."""

import statistics
from importlib.util import find_spec
from pathlib import Path

from bench import kernels
from bench.figures import Series, print_table, print_targets
from bench.tools import PYTHON, execute, under_jitscope

MODES = {"default": (), "default again": (), "--lines": ("--lines",), "--coverage": ("--coverage",)}
FOR_PROFILA = ("ising", "mandelbrot", "merge_sort")


def compare_profila(folder, times, rounds):
    """It runs alone, as its debugger never rests, and on few kernels, as they compile slowly."""
    if not (find_spec("profila") and Path("~/.profila-gdb").expanduser().exists()):
        print("\nprofila is left out. To add it: pip install profila; python -m profila setup")
        return
    requests, answers = folder / "requests", folder / "answers"
    requests.write_text("".join(f"{kernel} run\n" * (rounds + 1) for kernel in FOR_PROFILA))
    execute(PYTHON, "-m", "profila", "annotate", "--", kernels.PROGRAM, requests, answers)
    elapsed = [float(line.split()[0]) for line in answers.read_text().splitlines()]
    rows = []
    for index, kernel in enumerate(FOR_PROFILA):
        profila, ours = Series(elapsed[index * (rounds + 1) + 1 :][:rounds]), times[kernel]
        rows.append(
            [kernel, *(f"{each / ours['default']:.2f}" for each in (ours["--lines"], profila))]
        )
    print_table("The same beside profila", ["Kernel", "--lines", "profila"], rows)


def run(folder, rounds):
    workers = {
        mode: kernels.start(*under_jitscope(folder / f"{mode}.jitscope", *options))
        for mode, options in MODES.items()
    }
    times = {kernel: kernels.compare(workers, kernel, rounds) for kernel in kernels.list_kernels()}
    for worker in workers.values():
        worker.close()

    ratios = {
        mode: [(each[mode] / each["default"]).median for each in times.values()]
        for mode in list(workers)[1:]
    }
    means = {mode: statistics.geometric_mean(ratios[mode]) for mode in ratios}
    print_table(
        "The kernels' run time, as a multiple of an ordinary profile's",
        ["", "Geometric mean", "Slowest kernel"],
        [[mode, f"{means[mode]:.3f}", f"{max(ratios[mode]):.2f}"] for mode in ratios],
    )
    compare_profila(folder, times, rounds)
    print_targets(
        "lines",
        [
            ("geometric mean with `--lines`", means["--lines"], 1.05),
            ("geometric mean with `--coverage`", means["--coverage"], 1.25),
            ("slowest kernel with `--coverage`", max(ratios["--coverage"]), 2),
        ],
    )
