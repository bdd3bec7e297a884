import json

import pytest

MS = 1_000_000

PROGRAM = """
import sys
import jitscope
from numba import njit

@njit
def steady(ns):
    start = jitscope.now()
    while jitscope.now() - start < ns:
        pass

@njit
def solver(ns):
    start = jitscope.now()
    while jitscope.now() - start < ns:
        pass

steady(300_000_000)
solver(int(sys.argv[1]) * 200_000_000)
"""


def test_two_runs_are_quiet_until_a_function_is_twice_as_slow(here):
    here.run("-o", "old", here.write("a/main.py", PROGRAM), "1")
    moved = here.write("b/main.py", "\n\n\n" + PROGRAM)
    here.run("-o", "same", moved, "1")
    here.run("-o", "slow", moved, "2")
    assert (
        here.jitscope("diff", "old", "same", "--fail-above=20").stdout == "No measurable change.\n"
    )
    shown = here.jitscope("diff", "old", "slow", "--fail-above=60", status=1).stdout
    assert [line.split()[0] for line in shown.splitlines() if "solver" in line] == ["slower"]
    assert "steady" not in shown
    assert "faster" in here.jitscope("diff", "slow", "old", "--fail-above=0.5e2").stdout
    here.jitscope("diff", "old", "slow")


def write(here, path, *functions):
    """Each function is its record, with the figures of its one node."""
    records = [{"format": "jitscope", "version": 1}, {"type": "process", "wall_ns": 10**10}]
    records += [{"type": "function", "id": i, **each} for i, each in enumerate(functions)]
    records += [{"type": "thread", "main": True}, {"type": "node", "id": 0}]
    for i, each in enumerate(functions):
        calls = each.get("calls", 1)
        figures = {"calls": calls, "timed_calls": calls, "exact_ns": each.get("ns", 50 * MS)}
        records.append({"type": "node", "id": i + 1, "parent": 0, "function": i, **figures})
    compiled = [i for i, each in enumerate(functions) if each.get("compiled")]
    records += [{"type": "compilation", "id": n, "function": i} for n, i in enumerate(compiled)]
    here.write(path, "\n".join(map(json.dumps, [*records, {"type": "end"}])))


def compare(here, old, new, *options, status=0):
    write(here, "old", *old)
    write(here, "new", *new)
    output = here.jitscope("diff", "old", "new", "--format=json", *options, status=status).stdout
    return [row for row in json.loads(output)["rows"] if row["name"] != "(all jitted code)"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"name": "f", "file": "/tmp/ipykernel_7/11.py"}, {"name": "f", "file": "/tmp/k/98.py"}),
        ({"name": "expr_0x7f3a9c10"}, {"name": "expr_0x7fe2bb58"}),
        ({"name": "fused_9.llvm.123"}, {"name": "fused_12.llvm.77"}),
        ({"name": "graph_3fa85f64bc"}, {"name": "graph_de0a11c9ab"}),
    ],
)
def test_generated_names_are_matched(here, old, new):
    [row] = compare(here, [old], [{**new, "calls": 2}])
    assert (row["old_name"], row["name"], row["change"]) == (old["name"], new["name"], "counts")


def test_namesakes_keep_their_files_and_their_order(here):
    def functions(shift):
        return [
            {"name": "<lambda>", "file": "a.py", "line": 5 + shift, "calls": 1},
            {"name": "<lambda>", "file": "a.py", "line": 9 + shift, "calls": 2},
            {"name": "<lambda>", "file": "b.py", "line": 1, "calls": 3},
        ]

    assert compare(here, functions(0), functions(4)[::-1]) == []


def test_signatures_compilations_and_new_functions_are_listed(here):
    one = {"name": "f", "signature": "(int64)", "compiled": True, "ns": MS}
    rows = compare(
        here, [one, {"name": "gone"}], [one, {**one, "signature": "(float64)"}, {"name": "fresh"}]
    )
    assert {row["name"]: row["change"] for row in rows} == {
        "f": "counts",
        "gone": "removed",
        "fresh": "added",
    }
    [f] = [row for row in rows if row["name"] == "f"]
    assert (f["new_signatures"], f["old_compilations"], f["new_compilations"]) == (2, 1, 2)


def test_a_function_too_short_to_measure_does_not_fail(here):
    short = {"name": "f", "ns": MS // 10}
    assert compare(here, [short], [{**short, "ns": 3 * MS}], "--fail-above=1") == []
    [row] = compare(
        here, [{"name": "f"}], [{"name": "f", "ns": 56 * MS}], "--fail-above=10", status=1
    )
    assert row["fails"]


def test_bad_input_is_named(here):
    write(here, "old")
    assert "missing: No such file" in here.jitscope("diff", "old", "missing", status=2).stderr
    assert "percent" in here.jitscope("diff", "old", "old", "--fail-above=nan", status=2).stderr


def test_folding_a_helper_into_its_caller_is_no_slowdown(here):
    write(here, "new", {"name": "main", "ns": 60 * MS})
    write(here, "old", {"name": "main", "ns": 1000}, {"name": "helper", "ns": 100 * MS})
    old = here.path / "old"
    old.write_text(old.read_text().replace('"id": 2, "parent": 0', '"id": 2, "parent": 1'))
    shown = here.jitscope("diff", "old", "new", "--fail-above=10").stdout
    assert "slower" not in shown
    assert [line.split()[0] for line in shown.splitlines() if "main" in line] == ["faster"]
