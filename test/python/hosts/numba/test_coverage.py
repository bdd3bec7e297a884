"""--coverage, against Python's own line tracing."""

import json
import re
from collections import defaultdict

import pytest
from clients import genhtml

TRACER = """
    import collections, dis, json, runpy, sys

    counts, arcs, latest = collections.Counter(), collections.Counter(), {}

    def trace(frame, event, argument):
        if not frame.f_code.co_filename.endswith(sys.argv[1]):
            return None
        instruction = dis.opname[frame.f_code.co_code[frame.f_lasti]]
        if event == "line":
            counts[frame.f_lineno] += 1
            if frame in latest:
                arcs[latest[frame], frame.f_lineno] += 1
            latest[frame] = frame.f_lineno
        elif event == "return" and instruction.startswith(("RETURN", "RAISE")):
            arcs[latest.pop(frame, 0), 0] += 1
        return trace

    main = runpy.run_path(sys.argv[1])["main"]
    sys.settrace(trace)
    main()
    sys.settrace(None)
    json.dump(counts, open("traced.json", "w"))
    json.dump(list(arcs.items()), open("arcs.json", "w"))
"""


def count_lines(here):
    return {row["line"]: row["count"] for row in here.rows("lines")}


def read_branches(here):
    """Return the counts of each line's branches in the lcov file, with None for a "-"."""
    branches = defaultdict(list)
    exported = here.jitscope("export", "--to=lcov").stdout
    for line, count in re.findall(r"^BRDA:(\d+),0,\d+,(\S+)$", exported, re.M):
        branches[int(line)].append(None if count == "-" else int(count))
    return branches


def check_branches(here, last_line, spread_out=()):
    """Compare with the tracer's arcs, and return the lines that have a branch never taken."""
    traced = defaultdict(list)
    for (line, _), count in sorted(json.loads((here.path / "arcs.json").read_text())):
        traced[line].append(count)
    branches = read_branches(here)
    taken = {line: list(filter(None, counts)) for line, counts in branches.items()}
    assert taken == {line: traced[line] for line in branches} | dict(spread_out)
    unlisted = {line for line in traced if len(traced[line]) > 1 and 0 < line <= last_line}
    return unlisted - set(branches), {line for line in branches if not all(branches[line])}


@pytest.mark.parametrize("cache", [False, True])
def test_counts_equal_those_of_python(here, cache):
    here.copy_programs()
    path = here.path / "control_flow.py"
    if cache:
        # Numba cannot call a generator that it has cached.
        path.write_text(
            re.sub(r"@njit\n(?!def countdown|def depth)", "@njit(cache=True)\n", path.read_text())
        )
        here.run("--coverage", "control_flow.py")
    profiled = here.run("--coverage", "control_flow.py")
    tracer = here.write("tracer.py", TRACER)
    assert profiled.stdout == here.python(tracer, path.name, env={"NUMBA_DISABLE_JIT": "1"}).stdout

    source = path.read_text().splitlines()
    traced = json.loads((here.path / "traced.json").read_text())
    traced = {
        int(line): n for line, n in traced.items() if int(line) <= source.index("def main():")
    }
    counted = count_lines(here)
    assert {line: count for line, count in counted.items() if count} == traced
    untaken = [source[line - 1].strip() for line, count in sorted(counted.items()) if not count]
    assert untaken == ["kind = -1", "return x + 1"]
    # Python also passes these two lines on its way into the comprehension and out of it.
    first = source.index("    squares = [") + 1
    spread_out = {first: [9, 1], first + 3: [9, 8]}
    unlisted, partly_taken = check_branches(here, source.index("def main():"), spread_out)
    assert [source[line - 1].strip() for line in partly_taken] == ["if n < 0:"]
    # An exception, or a statement of several lines, also leads from one line to several.
    assert not [line for line in unlisted if source[line - 1].endswith(":")]
    assert cache == any(row["cache"] == "hit" for row in here.rows("compilations"))
    [warning] = here.warnings()
    assert "slower" in warning


def test_threads_ufuncs_and_object_mode_lose_nothing(here):
    here.profile(
        """
        from concurrent.futures import ThreadPoolExecutor
        import numpy as np
        from numba import njit, objmode, vectorize

        @njit(nogil=True)
        def spin(n):
            for i in range(n):
                n += i & 1
            return n

        @vectorize
        def halve(x):
            return x / 2

        @njit
        def leave(x):
            with objmode(y="int64"):
                y = x + 1
            return y

        print(list(ThreadPoolExecutor(4).map(spin, [100_000] * 8)), halve(np.ones(7)), leave(1))
        """,
        "--coverage",
        "--exclude=spin",
    )
    assert count_lines(here) == {8: 800_008, 9: 800_000, 10: 8, 14: 7, 18: 2, 19: 1, 20: 1}


def test_genhtml_reads_the_export(here):
    here.copy_programs()
    here.run("--coverage", "control_flow.py")
    here.jitscope("export", "profile.jitscope", "--to", "lcov", "-o", "jit.info")
    # Each function adds its first line, and one of them was never called.
    lines = len(count_lines(here)) + 12
    branches = sum(map(len, read_branches(here).values()))
    for report in genhtml(here, "jit.info"):
        assert f"({lines - 3} of {lines} lines)" in report
        assert "(11 of 12 functions)" in report
        assert f"({branches - 1} of {branches} branches)" in report
    assert re.search(r"^FNDA:39,classify$", (here.path / "jit.info").read_text(), re.M)


def test_branches_in_awkward_places(here):
    here.copy_programs()
    path = here.path / "branches.py"
    # A jump over this many instructions needs a prefix.
    path.write_text(path.read_text().replace("x += 1000", "; ".join(["x += 1"] * 70)))
    profiled = here.run("--coverage", path.name)
    tracer = here.write("tracer.py", TRACER)
    assert profiled.stdout == here.python(tracer, path.name, env={"NUMBA_DISABLE_JIT": "1"}).stdout

    source = path.read_text().splitlines()
    number = {text.strip(): line for line, text in enumerate(source, 1)}
    branches = read_branches(here)
    assert branches[number["if never:"]] == [None, None]
    assert branches[number["if 1 // zero:"]] == [0, 0, 1]
    assert branches[number["assert n != 3"]] == [1, 5]
    assert number["y = 1 if n else 2"] not in branches
    # The tracer has no arc for an exception that passes through.
    arcs = json.loads((here.path / "arcs.json").read_text())
    here.write("arcs.json", json.dumps([*arcs, [[number["if 1 // zero:"], 0], 1]]))
    unlisted, partly_taken = check_branches(here, number["def main():"])
    assert all(source[line - 1].strip().startswith("with ") for line in unlisted)
    assert partly_taken == {number["if never:"], number["if 1 // zero:"]}
    here.jitscope("export", "--to=lcov", "-o", "jit.info")
    genhtml(here, "jit.info")


def test_export_says_what_is_wrong(here):
    here.profile("")
    for arguments, message in (
        (["--to=lcov"], "record it with --coverage"),
        (["--to=gcov"], "the formats are html"),
        (["--to=lcov", "-o", "profile.jitscope"], "would overwrite"),
    ):
        assert message in here.jitscope("export", "profile.jitscope", *arguments, status=2).stderr
    here.profile("", "--coverage")
    failed = here.jitscope("export", "--to=lcov", "-o", "missing/a.info", status=2)
    assert "missing/a.info: No such file" in failed.stderr


def test_a_function_that_cannot_be_counted_does_not_read_zero(here):
    script = """
        import jitscope
        from numba import njit

        STEP = 1

        @njit
        def advance(x):
            return x + STEP

        with jitscope.profile(lines=True):
            advance(1)
        STEP = 2
        with jitscope.profile(coverage=True) as p:
            print(advance(1))
        print(p.rows("lines"), "advance(int64) is not seen" in "".join(p.warnings))
    """
    assert here.python(here.write("script.py", script)).stdout == "2\n[] True\n"
