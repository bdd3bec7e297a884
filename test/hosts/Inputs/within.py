"""within.py PROFILE NAME: check the function's total against the two bounds on standard input."""

import json
import subprocess
import sys

profile, name = sys.argv[1:]
least, most = map(int, sys.stdin.read().split())
# Any time at all would lie between bounds that the program had failed to measure.
assert 0 < least <= most, (least, most)
command = ["jitscope", "report", profile, "--view=functions", "--format=json", f"--filter={name}"]
[row] = json.loads(subprocess.check_output(command))["rows"]
assert 0.99 * least <= row["total_ns"] <= 1.01 * most, (least, row["total_ns"], most)
