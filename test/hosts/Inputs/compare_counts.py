"""compare_counts.py PROFTEXT PROFILE: check call counts against clang's own."""

import json
import subprocess
import sys
from pathlib import Path


def read_view(name):
    command = ["jitscope", "report", sys.argv[2], "--view", name, "--format", "json"]
    return json.loads(subprocess.check_output(command))["rows"]


expected = {}
for record in Path(sys.argv[1]).read_text().strip().split("\n\n"):
    # A name, a hash, the number of counters, and then the counters, of which entry is the first.
    name, _, _, entries, *_ = (line for line in record.splitlines() if not line.startswith("#"))
    if int(entries):
        expected[name.rpartition(":")[2]] = int(entries)

calls = {row["name"]: row["calls"] for row in read_view("functions")}
entry_blocks = {row["name"]: row["count"] for row in read_view("blocks") if row["index"] == 0}
assert calls == expected, calls.items() ^ expected.items()
assert entry_blocks == expected, entry_blocks.items() ^ expected.items()
print(len(calls), "functions and", sum(calls.values()), "calls agree")
