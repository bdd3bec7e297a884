"""Merging runs that measured different things."""

import json
import re

import pytest
from written import NS, write_profile

SHARED = {"name": "shared", "file": "a.py", "line": 1}
ONLY_FULL = {"name": "only_full", "file": "a.py", "line": 11}
ONLY_PLAIN = {"name": "only_plain", "file": "a.py", "line": 21}
OUTSIDE_COSTS = ("allocations", "allocated_bytes", "dispatch_ns", "gil_wait_ns", "overhead_ns")


@pytest.fixture(params=["full first", "plain first"])
def merged(here, request):
    """A merge puts the processes in the order of their starts."""
    figures = {"allocations": 3, "allocated_bytes": 96, "dispatch_ns": 700}
    records = [{"type": "block", "function": 0, "name": "entry", "count": 1}]
    for i, function in enumerate((SHARED, ONLY_FULL)):
        line = function["line"] + 1
        records += [
            {"type": "source", **function, "starts": 1},
            {"type": "line", "line": line, "count": 1},
            {"type": "place", "id": i, "function": i, "file": "a.py", "line": line},
            {"type": "line_sample", "node": i + 1, "place": i, "count": 50, "weight_ns": NS},
        ]
    write_profile(
        here,
        "full",
        [SHARED | figures, ONLY_FULL | figures],
        records,
        start_unix_ns=10**9 if request.param == "full first" else 5 * 10**9,
        sampled_lines=True,
        counted_lines=True,
        timed_gil_waits=True,
        timeline_bytes=2**20,
        timed_ps=20_000,
        properties={"host": "numba", "options": "lines;coverage", "allocations": "counted"},
    )
    plain = {"start_unix_ns": 3 * 10**9, "properties": {"host": "numba", "options": ""}}
    skipped = {"name": "tiny", "skipped": "small"}
    write_profile(here, "plain", [SHARED, ONLY_PLAIN, skipped], **plain)
    here.jitscope("merge", "full", "plain", "-o", "profile.jitscope")
    return here


def test_a_figure_is_null_unless_all_its_processes_measured_it(merged):
    found = {
        name: [row[field] for field in OUTSIDE_COSTS] for name, row in merged.functions().items()
    }
    assert found.pop("only_full") == [3, 96, 700, 0, 20]
    assert found == {name: [None] * 5 for name in ("shared", "only_plain", "tiny")}
    [summary] = merged.rows("summary")
    assert (summary["overhead_ns"], summary["timeline_bytes"]) == (None, 2**20)


def test_lines_say_that_they_are_partial(merged):
    rows = [(r["name"], r["count"], r["time_ns"], r["partial"]) for r in merged.rows("lines")]
    assert rows == [("shared", 1, NS, True), ("only_full", 1, NS, False)]
    text = merged.jitscope("report", "--view=lines").stdout
    assert re.findall(r"^(\w+) .*\(partial\)$", text, re.M) == ["shared"]
    assert "has no line" not in text
    exported = merged.jitscope("export", "--to=lcov")
    assert "DA:2,1" in exported.stdout and "counts of lines are partial" in exported.stderr


def test_each_gap_in_the_figures_has_a_warning(merged):
    pattern = r"only some of the processes (.*), so .* for (.*)"
    warned = dict(re.findall(pattern, "\n".join(merged.warnings())))
    left_out = ["counted allocations", "timed dispatch", "timed waits for the GIL"]
    partial = ["sampled lines", "counted lines", "counted blocks", "kept a timeline"]
    assert warned == {
        **dict.fromkeys([*left_out, "measured the cost of probes"], "shared"),
        **dict.fromkeys(partial, "only_plain, shared, tiny"),
    }
    for words in ("different options ('', 'lines;coverage')", "lines were counted"):
        assert words in "\n".join(merged.warnings())
    for other in ("full", "plain"):
        said = merged.jitscope("diff", other, "profile.jitscope").stdout
        assert "the profiles were recorded with different options" in said


def test_each_process_by_itself_is_whole(merged):
    output = merged.jitscope("report", "--view=functions", "--by=process", "--format=json").stdout
    rows = [(row["name"], row["allocations"] or 0) for row in json.loads(output)["rows"]]
    assert sorted(rows) == [
        ("only_full", 3),
        ("only_plain", 0),
        ("shared", 0),
        ("shared", 3),
        ("tiny", 0),
    ]


def test_equal_runs_have_no_such_warning(here):
    for name, function in (("a", SHARED), ("b", ONLY_FULL)):
        write_profile(here, name, [function], sampled_lines=True, properties={"options": "lines"})
    here.jitscope("merge", "a", "b", "-o", "profile.jitscope")
    assert here.warnings() == []


@pytest.mark.parametrize("start", [1, 3])
def test_findings_follow_each_functions_own_host(here, start):
    for name, process in (
        ("python", {"start_unix_ns": start, "properties": {"host": "numba"}}),
        ("native", {"start_unix_ns": 2}),
    ):
        write_profile(here, name, [{"name": name, "role": "entry"}], **process)
    here.jitscope("merge", "python", "native", "-o", "profile.jitscope")
    assert [(row["kind"], row["name"]) for row in here.rows("findings")] == [("boxing", "python")]
