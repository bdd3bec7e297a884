"""How time and memory grow with the number of calls, and with the size of the tree."""

from functools import partial

from bench.figures import Series, print_table, print_targets, take_turns
from bench.tools import JITSCOPE, PROFILED, build, weigh

NODES = (10_000, 100_000, 1_000_000)
REPORTS = {"summary": (), "tree as JSON": ("--view=tree", "--format=json")}


def measure_tree(program, profile, nodes):
    """Return seconds and megabytes, by the heading of their column."""
    finished = weigh(program, profile, nodes, 1)
    recording, writing = map(float, finished.output.split())
    figures = {"record, s": recording, "write, s": writing, "both, MB": finished.megabytes}
    for name, options in REPORTS.items():
        finished = weigh(JITSCOPE, "report", profile, *options, keep_output=False)
        figures |= {f"{name}, s": finished.seconds, f"{name}, MB": finished.megabytes}
    return figures


def run(folder, rounds):
    program, profile = build("Tree.cpp", folder / "tree", *PROFILED[1:]), folder / "tree.jitscope"
    turns = {nodes: partial(measure_tree, program, profile, nodes) for nodes in NODES}
    taken = take_turns(turns, max(rounds // 4, 2))
    columns = list(taken[NODES[0]][0])
    figures = {
        column: [Series(turn[column] for turn in taken[nodes]) for nodes in NODES]
        for column in columns
    }
    rows = [
        [column, *(format(series, ".3f" if column[-1] == "s" else ".0f") for series in by_size)]
        for column, by_size in figures.items()
    ]
    print_table("By the size of the tree", ["", *(f"{nodes:,} nodes" for nodes in NODES)], rows)

    few, many = (weigh(program, profile, 1000, calls).megabytes for calls in (2000, 200_000))
    print(f"\nPeak memory is {few:.1f} MB after 2 million calls, and {many:.1f} after 200 million.")
    targets = [("memory after 100 times the calls", many / few, 1.05)]
    targets.append(("the largest summary, in MB", figures["summary, MB"][-1].median, 238))
    for column, (small, medium, large) in figures.items():
        growth = max((medium / small).median, (large / medium).median)
        targets.append((f"ten times the nodes: {column}", growth, 12))
    print_targets("scale", targets)
