"""within.py PROFILE NAME: check the function's total against the two bounds on standard input."""

import json
import subprocess
import sys

profile, name = sys.argv[1:]
least, most = map(int, sys.stdin.read().split())
command = ["jitscope", "report", profile, "--view=functions", "--format=json", f"--filter={name}"]
[row] = json.loads(subprocess.check_output(command))["rows"]
assert 0.99 * least <= row["total_ns"] <= 1.01 * most, (least, row["total_ns"], most)
