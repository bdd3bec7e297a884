"""What profiling adds to compiling, and to starting and ending a program."""

import statistics
from functools import partial

from bench import kernels
from bench.figures import Series, print_table, print_targets, take_turns
from bench.tools import JITSCOPE, PYTHON, execute, under_jitscope

# The import ends just short of a full collection, which any real program goes on to pay for.
IMPORTING = """
import gc, time
start = time.perf_counter()
import numba
print(time.perf_counter() - start)
gc.collect()
"""


AGAIN = """
import statistics, sys, time
import jitscope, numba
add = numba.njit(lambda x: x + 1)
heap = [[] for _ in range(int(sys.argv[1]))]
times = []
for _ in range(21):
    start = time.perf_counter()
    with jitscope.profile():
        add(1)
    times.append(time.perf_counter() - start)
print(statistics.median(times))
"""


def measure_compiling(folder, rounds):
    """Return the seconds that compiling all kernels took in each round, plain and profiled."""
    workers = {
        "plain": kernels.start(PYTHON),
        "profiled": kernels.start(*under_jitscope(folder / "compile.jitscope")),
    }
    by_kernel = [
        take_turns(
            {name: partial(w.time, kernel, "compile") for name, w in workers.items()}, rounds
        )
        for kernel in kernels.list_kernels()
    ]
    for worker in workers.values():
        worker.close()
    return [
        Series(map(sum, zip(*(times[name] for times in by_kernel), strict=True))) / 1e9
        for name in workers
    ]


def measure_starting(folder, rounds):
    """Return the seconds of a whole run of "import numba", plain and profiled, and the import's."""
    script = folder / "start.py"
    script.write_text(IMPORTING)
    # OpenBLAS's threads would spin meanwhile, and bytecode is cached as it is for users.
    quiet = {"OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}
    imports = []

    def plain():
        finished = execute(PYTHON, script, **quiet)
        imports.append(float(finished.output))
        return finished.seconds

    def profiled():
        return execute(JITSCOPE, "run", "-o", folder / "start.jitscope", script, **quiet).seconds

    times = take_turns({"plain": plain, "profiled": profiled}, rounds)
    return times["plain"], times["profiled"], statistics.median(imports)


def run(folder, rounds):
    compiling = measure_compiling(folder, max(rounds // 3, 2))
    *starting, import_seconds = measure_starting(folder, 5 * rounds)
    print_table(
        "Fixed costs, in milliseconds",
        ["", "Plain", "Profiled", "Added"],
        [
            [what, *(f"{series / 1e-3:,.0f}" for series in (plain, profiled, profiled - plain))]
            for what, (plain, profiled) in (
                ("compiling the kernels", compiling),
                ("a script that imports Numba, with the summary", starting),
            )
        ],
    )
    print(f"\n`import numba` itself takes {import_seconds * 1e3:.0f} ms.")
    again = {n: 1e3 * float(execute(PYTHON, "-c", AGAIN, n).output) for n in (0, 2_000_000)}
    print_table(
        "Entering and leaving `jitscope.profile()` again",
        ["Other live objects", "Milliseconds"],
        [[f"{objects:,}", f"{ms:.1f}"] for objects, ms in again.items()],
    )
    added = (starting[1] - starting[0]).median
    print_targets(
        "fixed costs",
        [
            ("compile time to the plain run's", (compiling[1] / compiling[0]).median, 1.05),
            ("start-up and exit to `import numba`", added / import_seconds, 0.1),
            ("a later `jitscope.profile()`, in ms", max(again.values()), 5),
        ],
    )
