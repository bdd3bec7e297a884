"""How far reported shares of time are from the truth."""

import json

from bench.figures import Series, print_table, print_targets
from bench.tools import PROGRAMS, execute, read_rows, under_jitscope

FORCED = "the same, with a probe forced on the empty one"
SCENARIOS = (
    "steady",
    "one slow call",
    "sleeps",
    "becomes slow",
    "becomes fast",
    "calls an empty function 100 times",
    FORCED,
)
SHORTEST_CALL_NS = 100


def profile_scenario(folder, scenario, steps):
    """Return the true shares, and the rows of the functions view by name."""
    command = under_jitscope(
        folder / "shares.jitscope", *["--include=empty"] * (scenario == FORCED)
    )
    truth = json.loads(execute(*command, PROGRAMS / "shares.py", scenario, steps).output)
    return truth, {row["name"]: row for row in read_rows(folder / "shares.jitscope", "functions")}


def compare_tree_with_lines(folder):
    """Return the largest difference between the views, in points of a short callee's share."""
    profile, table, differences = folder / "short.jitscope", [], []

    def find_share(view, field):
        rows = [(row["name"], row[field] or 0) for row in read_rows(profile, view)]
        return 100 * sum(ns for name, ns in rows if name == "count_bits") / sum(n for _, n in rows)

    for steps in (4, 6, 20, 60):
        execute(*under_jitscope(profile), PROGRAMS / "short_callee.py", steps)
        by_default = find_share("tree", "self_ns")
        callee = next(row for row in read_rows(profile, "tree") if row["name"] == "count_bits")
        execute(*under_jitscope(profile, "--lines"), PROGRAMS / "short_callee.py", steps)
        shares = by_default, find_share("tree", "self_ns"), find_share("lines", "time_ns")
        table.append([f"{callee['self_ns'] / callee['calls']:.1f}", *(f"{s:.0f}" for s in shares)])
        differences.append(max(shares) - min(shares))
    headings = ["A call, ns", "The tree", "The tree with `--lines`", "The lines"]
    print_table("A short callee's share of the time, in percent", headings, table)
    return max(differences)


def run(folder, rounds):
    short = profile_scenario(folder, "steady", 100)[1]["short"]
    steps = round(100 * SHORTEST_CALL_NS * short["calls"] / short["total_ns"])

    table, worst = [], [0, 0]
    for scenario in SCENARIOS:
        true_shares, shares, errors = Series(), Series(), []
        for _ in range(max(rounds // 4, 2)):
            truth, rows = profile_scenario(folder, scenario, steps)
            reported = {name: rows[name]["total_ns"] / rows["drive"]["total_ns"] for name in truth}
            true_shares.append(100 * truth["subject"])
            shares.append(100 * reported["subject"])
            errors += [100 * abs(reported[name] - truth[name]) for name in truth]
        table.append([scenario, f"{true_shares.median:.1f}", f"{shares:.1f}", f"{max(errors):.1f}"])
        worst[scenario == FORCED] = max(worst[scenario == FORCED], *errors)
    headings = ["The function", "True share, %", "Reported", "Worst error of any function and run"]
    print_table(f"Shares of time, at {SHORTEST_CALL_NS} ns a call and more", headings, table)
    print_targets(
        "accuracy",
        [
            ("worst error, in points", worst[0], 2),
            ("with the forced probe", worst[1], 3),
            ("a short callee's shares, largest difference", compare_tree_with_lines(folder), 10),
        ],
    )
