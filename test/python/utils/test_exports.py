"""Each export, through its real client, against the reports."""

import csv
import io
import json
import pstats
import re
from collections import Counter
from pathlib import Path

import pytest
from browser import open_page
from clients import flamegraph
from conftest import ROOT
from snakeviz.stats import json_stats, table_rows
from written import NS, write_profile

SPEEDSCOPE = ROOT / "build/npm/node_modules/speedscope/dist/release/index.html"
CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u2028]")


def escaped(text):
    def spell(match):
        return f"\\x{ord(match[0]):02x}" if ord(match[0]) < 256 else f"\\u{ord(match[0]):04x}"

    return CONTROLS.sub(spell, text)


def expect(awkward, *fields):
    """Return those figures of each function, by the name that exports give it."""
    rows = awkward.rows("functions")
    assert len(rows) == 14
    return {
        f"<lambda> at awkward.py:{row['line']}"
        if row["name"] == "<lambda>"
        else escaped(row["name"]): tuple(row[field] for field in fields)
        for row in rows
    }


def export(awkward, to):
    awkward.jitscope("export", "--to", to, "-o", f"exported.{to}")
    return awkward.path / f"exported.{to}"


def test_pstats_and_snakeviz(awkward):
    stats = pstats.Stats(str(export(awkward, "pstats")), stream=io.StringIO())
    by_name = {key[2]: figures for key, figures in stats.stats.items()}
    assert {
        name: (calls, round(own * 1e9), round(total * 1e9))
        for name, (_, calls, own, total, _) in by_name.items()
    } == expect(awkward, "calls", "self_ns", "total_ns")
    # As cProfile has it: one first call, and the others from itself.
    assert by_name["fib"][:2] == (1, 57313)
    assert {key[2]: edge[:2] for key, edge in by_name["fib"][4].items()} == {
        "solve": (1, 1),
        "fib": (57312, 0),
    }
    stats.sort_stats("cumulative").print_stats().print_callers().print_callees()
    assert len(table_rows(stats)) == 14
    assert any("(solve)" in name for name in json_stats(stats))


def test_callgrind_annotate(awkward):
    def annotate(*options):
        command = ("callgrind_annotate", "--auto=no", "--threshold=100", "--show-percs=no")
        result = awkward.execute(*command, *options, export(awkward, "callgrind"))
        assert result.stderr == ""
        return result.stdout.partition("file:function")[2].split("\n")

    for option, field in (("no", "self_ns"), ("yes", "total_ns")):
        found = (
            re.match(r" *([\d,]+) +.*?(?:\.py|\?\?\?):(.*)", line)
            for line in annotate(f"--inclusive={option}")
        )
        times = {match[2]: (int(match[1].replace(",", "")),) for match in found if match}
        times.pop("<uncompiled code>", None)
        assert times == expect(awkward, field)

    calls = Counter()
    for line in annotate("--tree=calling"):
        if match := re.search(r" >  +.*?(?:\.py|\?\?\?):(.*) \(([\d,]+)x\)", line):
            calls[match[1]] += int(match[2].replace(",", ""))
    assert {name: (count,) for name, count in calls.items()} == expect(awkward, "calls")


def test_go_tool_pprof(awkward):
    def top(*options):
        command = ("go", "tool", "pprof", "-top", "-nodefraction=0", "-nodecount=99", *options)
        result = awkward.execute(*command, export(awkward, "pprof"))
        assert result.stderr == ""
        rows = re.findall(r"^ *(\d+)\w* +\S+% +\S+% +(\d+)\w* +\S+%  (.*)$", result.stdout, re.M)
        return {name: (int(flat), int(cumulative)) for flat, cumulative, name in rows}

    assert top("-unit=ns") == expect(awkward, "self_ns", "total_ns")
    calls = top("-sample_index=calls")
    assert {name: figures[:1] for name, figures in calls.items()} == expect(awkward, "calls")


def import_in_speedscope(path):
    """Return what it has understood, in its own format."""
    with open_page(SPEEDSCOPE) as (page, _):
        page.locator("input[type=file]").set_input_files(path)
        with page.expect_download() as download:
            page.get_by_text("Export").click()
        return json.loads(Path(download.value.path()).read_text())


def test_speedscope_reads_folded_stacks(awkward):
    understood = import_in_speedscope(export(awkward, "folded"))
    frames = understood["shared"]["frames"]
    names = [frame["name"].replace("\\x3b", ";").replace("\\x20", " ") for frame in frames]
    own, open_frames, previous = Counter(), [], 0
    for event in understood["profiles"][0]["events"]:
        if open_frames:
            own[names[open_frames[-1]]] += event["at"] - previous
        open_frames.append(event["frame"]) if event["type"] == "O" else open_frames.pop()
        previous = event["at"]
    wanted = expect(awkward, "self_ns")
    assert {name: (own[name],) for name in wanted} == wanted
    assert own.keys() <= wanted.keys()


def test_speedscope_reads_the_chrome_trace(awkward):
    understood = import_in_speedscope(export(awkward, "chrome"))
    frames = understood["shared"]["frames"]
    opened, lengths = Counter(), Counter()
    for track in understood["profiles"]:
        for event in track["events"]:
            name = frames[event["frame"]]["name"]
            opened[name] += event["type"] == "O"
            lengths[name] += event["at"] * (1 if event["type"] == "C" else -1)
    regions = [row for row in awkward.rows("functions") if not row["file"]]
    assert len(regions) == 9
    for row in regions:
        # It adds an event's arguments to its name.
        [name] = [name for name in opened if name.startswith(row["name"])]
        assert opened[name] == row["calls"]
        assert lengths[name] * 1000 == pytest.approx(row["total_ns"], abs=2)


def test_genhtml_reads_awkward_paths(awkward):
    result = awkward.execute("lcov", "--summary", export(awkward, "lcov"))
    assert "lines......: " in result.stdout + result.stderr


def test_flamegraph_reads_names_that_end_in_numbers(here):
    names = ["step 1", "step 2", "rate 0.5", "3.", "wide\u30007", "step_1"]
    write_profile(here, "profile.jitscope", [{"name": name} for name in names])
    here.jitscope("export", "--to=folded", "-o", "stacks")
    spelled = [name.replace(" ", "\\x20").replace("\u3000", "\\xe3\\x80\\x80") for name in names]
    assert flamegraph(here, "stacks") == {"all": 6 * NS, **dict.fromkeys(spelled, NS)}


def test_csv_guards_a_formula_that_follows_white_space(here):
    formulas = [" =1+1", "\n+1", " \t @SUM(A1)", "\u00a0-1", "\u3000=1"]
    plain = [" one = 1", "a-b"]
    write_profile(here, "profile.jitscope", [{"name": name} for name in formulas + plain])
    output = here.jitscope("report", "--view=functions", "--format=csv").stdout
    names = [row["name"] for row in csv.DictReader(io.StringIO(output))]
    assert names == [f"'{name}" for name in formulas] + plain


@pytest.mark.parametrize("view", ["summary", "signatures", "tree", "compilations", "lines", "gaps"])
def test_no_report_can_drive_a_terminal_or_a_spreadsheet(awkward, view):
    outputs = {
        form: awkward.jitscope("report", "--view", view, "--format", form).stdout
        for form in ("text", "json", "csv")
    }
    assert all(set(CONTROLS.findall(output)) == {"\n"} for output in outputs.values())
    table = list(csv.DictReader(io.StringIO(outputs["csv"])))
    rows = json.loads(outputs["json"])["rows"]
    assert len(table) == len(rows) > 0
    assert not [cell for row in table for cell in row.values() if cell.startswith("=")]
    if view == "signatures":
        assert {"two\nlines\r\u2028", "\x1b[31mred\x9b\x07", "not \\xff UTF-8"} <= {
            row["name"] for row in rows
        }
        assert {"'=1+1", "say \"so\", 'twice'; then\\", "naïve 数 😀"} <= {
            row["name"] for row in table
        }


def test_a_failed_export_leaves_the_earlier_file(here):
    here.profile("")
    here.write("kept", "earlier")
    assert "no probed function" in here.jitscope("export", "--to=pstats", "-okept", status=2).stderr
    assert (here.path / "kept").read_text() == "earlier"
    assert "No space" in here.jitscope("export", "--to=html", "-o/dev/full", status=2).stderr
    assert "cannot write the page" in here.run("--html=no/a.html", "script.py", status=2).stderr
    assert "would overwrite" in here.run("--html=script.py", "script.py", status=2).stderr


def test_rows_go_into_pandas_and_the_api_has_types(awkward):
    awkward.write(
        "typed.py",
        """
        import jitscope

        with jitscope.profile(timeline=True, include=["a"]) as p, jitscope.region("a", 1):
            reveal_type(jitscope.now())
        reveal_type(p.rows("tree"))
        jitscope.start(timelime=True)
        """,
    )
    said = awkward.python("-m", "mypy", "--strict", "typed.py", status=1).stdout.replace(
        "builtins.", ""
    )
    assert 'is "int"' in said and 'is "list[dict[str, Any]]"' in said
    assert '"timelime"' in said and "Found 1 error" in said

    import pandas

    import jitscope

    profile = jitscope.load(awkward.path / "profile.jitscope")
    for view in ("summary", "functions", "signatures", "tree", "compilations", "lines", "gaps"):
        assert len(pandas.DataFrame(profile.rows(view))) > 0
    frame = pandas.DataFrame(profile.rows()).set_index("name")
    assert frame.loc["fib", "calls"] == 57313
    assert frame["self_ns"].dtype == "int64"
