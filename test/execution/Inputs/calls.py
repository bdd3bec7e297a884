"""calls.py PROFILE: print the call tree without its times, then skips, blocks and losses."""

import json
import subprocess
import sys


def read_view(profile, view):
    command = ["jitscope", "report", profile, "--view", view, "--format", "json"]
    return json.loads(subprocess.check_output(command))


def describe(profile):
    tree = read_view(profile, "tree")
    lines = ["tree:"]
    for row in sorted(tree["rows"], key=lambda row: (row["path"], row["signature"])):
        lines.append(f"{' > '.join(row['path'])}: {row['calls']}")
    for row in sorted(read_view(profile, "functions")["rows"], key=lambda row: row["name"]):
        if row["skipped"]:
            lines.append(f"skipped {row['name']}: {row['skipped']}")
    blocks = read_view(profile, "blocks")["rows"]
    for row in sorted(blocks, key=lambda row: (row["name"], row["variant"], row["index"])):
        lines.append(f"block {row['name']} {row['block']}: {row['count']}")
    # Every module that lli runs with the runtime alone has this one. c-api.test checks it.
    unseen = "this JIT does not show its compilations"
    lines += [f"warning: {each}" for each in tree["warnings"] if not each.startswith(unseen)]
    return "\n".join([*lines, "end"])


if __name__ == "__main__":
    print(describe(sys.argv[1]))
