"""What XLA's tracer costs, and what reading its trace does."""

from functools import partial

from bench.figures import print_table, print_targets, take_turns
from bench.tools import PROGRAMS, PYTHON, read_rows, under_jitscope, weigh

CALLS = 100_000


def run(folder, rounds):
    program, profile = PROGRAMS / "jax_calls.py", folder / "jax.jitscope"
    commands = {
        "plain": [PYTHON, program, CALLS],
        "XLA's tracer": [PYTHON, program, CALLS, "traced"],
        "jitscope": [*under_jitscope(profile), program, CALLS],
    }
    turns = {name: partial(weigh, *command) for name, command in commands.items()}
    taken = take_turns(turns, max(rounds // 4, 2))
    assert read_rows(profile, "functions")[0]["calls"] >= CALLS

    def measure(figure):
        return [type(runs)(map(figure, runs)) for runs in taken.values()]

    figures = {
        "a typical call, us": measure(lambda run: float(run.output) * 1e6),
        "the whole process, s": measure(lambda run: run.seconds),
        "its peak memory, MiB": measure(lambda run: run.megabytes),
    }
    rows = [[what, *(f"{series:.1f}" for series in pair)] for what, pair in figures.items()]
    print_table(f"JAX, {CALLS:,} calls", ["", *commands], rows)

    longer = weigh(*under_jitscope(profile), program, 4 * CALLS).megabytes
    print(f"\nAfter {4 * CALLS:,} calls, jitscope's peak memory is {longer:.0f} MiB.")
    _, traced, profiled = figures["a typical call, us"]
    plain_memory = figures["its peak memory, MiB"][0].median
    print_targets(
        "JAX",
        [
            ("a typical call, to that under XLA's tracer", (profiled / traced).median, 1.05),
            ("memory added to the longer run, in MiB", longer - plain_memory, 100),
        ],
    )
