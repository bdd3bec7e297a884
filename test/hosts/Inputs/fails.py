"""fails.py MESSAGE COMMAND...: check that a command rejects its input, and says why."""

import subprocess
import sys

message, *command = sys.argv[1:]
result = subprocess.run(command, capture_output=True, text=True)
assert (result.returncode, result.stdout) == (2, ""), result
assert message.strip(), "every text holds an empty message"
assert message in result.stderr, result.stderr
