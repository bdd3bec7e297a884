"""jitscope report, read by each format's own client."""

import csv
import io
import json
import os
import pty
import subprocess

import pytest
from conftest import JITSCOPE

PROFILE = r"""{"format":"jitscope","version":1}
{"type":"process","wall_ns":9000000,"properties":{"command":"demo"}}
{"type":"warning","text":"mind the gap"}
{"type":"function","id":0,"name":"outer","signature":"(a, \"b\")","file":"/x/é.py","line":3}
{"type":"function","id":1,"name":"inner"}
{"type":"thread","main":true}
{"type":"node","id":0}
{"type":"node","id":1,"parent":0,"function":0,"calls":1,"timed_calls":1,"shared_ns":4000000}
{"type":"node","id":2,"parent":1,"function":1,"calls":5000,"timed_calls":0}
{"type":"sample","owner":1,"node":1,"weight_ns":1}
{"type":"sample","owner":1,"node":2,"weight_ns":3}
{"type":"compilation","id":0,"function":0,"start_ns":1,"cache":"off","phases":{"all":2000000}}
{"type":"end"}
"""

FIGURES = {"name", "file", "line", "calls", "total_ns", "self_ns", "compile_ns"}
FIELDS = {
    "summary": {"wall_ns", "compile_ns", "jitted_ns", "other_ns"},
    "functions": FIGURES | {"estimated", "skipped"},
    "signatures": FIGURES | {"estimated", "skipped", "signature", "symbol"},
    "tree": {"path", "signature", "calls", "total_ns", "self_ns", "estimated"},
    "compilations": {"name", "signature", "start_ns", "total_ns", "self_ns", "phases", "cache"},
}


@pytest.fixture(autouse=True)
def saved_profile(here):
    here.write("profile.jitscope", PROFILE)


@pytest.mark.parametrize("view", FIELDS)
def test_json_and_csv_agree(here, view):
    document = here.view(view)
    assert (document["view"], document["warnings"]) == (view, ["mind the gap"])
    result = here.jitscope("report", "profile.jitscope", "--view", view, "--format", "csv")
    assert result.stderr == "warning: mind the gap\n"
    table = list(csv.DictReader(io.StringIO(result.stdout)))
    assert table
    for from_json, from_csv in zip(document["rows"], table, strict=True):
        assert FIELDS[view] <= from_json.keys() == from_csv.keys()
        for field, value in from_json.items():
            if type(value) in (int, str):
                assert from_csv[field] == str(value)


def test_summary(here):
    assert here.jitscope("report", "profile.jitscope").stdout.splitlines() == [
        "Wall time 9.00 ms: demo",
        "  compiling         2.00 ms  22.2%  ####................  1 compiled",
        "  jitted code       4.00 ms  44.4%  #########...........",
        "  everything else   3.00 ms  33.3%  #######.............",
        "",
        "      total       self  self %  calls  function",
        "    4.00 ms  ~~1.00 ms   25.0%      1  outer",
        "  ~~3.00 ms  ~~3.00 ms   75.0%  5,000    inner",
        "~ marks an estimated time, ~~ one from few samples. Call counts are exact.",
        "warning: mind the gap",
    ]


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ([], ["inner", "outer"]),
        (["--sort", "total"], ["outer", "inner"]),
        (["--sort", "compile_ns", "--top", "1"], ["outer"]),
        (["--filter", "in*"], ["inner"]),
    ],
)
def test_selection(here, options, names):
    output = here.jitscope("report", "--view=functions", "--format=csv", *options).stdout
    assert [row["name"] for row in csv.DictReader(io.StringIO(output))] == names


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal(here, no_color, coloured):
    ours, theirs = pty.openpty()
    env = {**here.env, "TERM": "xterm", "NO_COLOR": no_color}
    subprocess.run([JITSCOPE, "report"], cwd=here.path, stdout=theirs, env=env, check=True)
    assert (b"\x1b[" in os.read(ours, 4096)) == coloured
    os.close(ours)
    os.close(theirs)


def test_bad_input(here):
    assert "nope: No such file" in here.jitscope("report", "nope", status=2).stderr
    here.write("cut", PROFILE[:200])
    assert "cut: the profile is truncated" in here.jitscope("report", "cut", status=2).stderr
    assert "repot" in here.jitscope("repot", status=2).stderr


@pytest.mark.parametrize(
    "command",
    ["report", "export --to=html", "diff profile.jitscope", "merge -oall profile.jitscope"],
)
def test_running_out_of_memory_names_the_file_and_the_limit(here, command):
    header, process, *rest = PROFILE.splitlines(keepends=True)
    warning = json.dumps({"type": "warning", "text": "x" * 2**20}) + "\n"
    with open(here.path / "large", "w") as file:
        file.writelines([header, process, *[warning] * 40, *rest])
    limited = ("bash", "-c", 'ulimit -v 32768 && exec "$@"', "-", JITSCOPE, *command.split())
    here.execute(*limited, "profile.jitscope")
    before = sorted(here.path.iterdir())
    said = here.execute(*limited, "large", status=2).stderr
    assert said.endswith("large: out of memory at the limit of 32 MiB (ulimit -v 32768)\n")
    assert sorted(here.path.iterdir()) == before
    (here.path / "large").unlink()


def test_help(here):
    assert "jitscope run script.py" in here.jitscope("--help").stdout
    assert "--min-size" in here.python("-m", "jitscope", "--help").stdout
    assert "signatures" in here.jitscope("report", "--help").stdout
