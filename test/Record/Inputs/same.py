"""Runs a command plainly, and then recorded, with bursts where they work.

usage: same.py <perf.data> <command>...
Fails unless the two runs have the same output, messages and status. Prints the
output, the status and the recorder's own messages.
"""

import re
import subprocess
import sys

OURS = re.compile(rb"(?m)^llvm-pgo: .*\n")


def run(command):
    done = subprocess.run(command, capture_output=True, timeout=300)
    return done.stdout, done.stderr, done.returncode


path, *command = sys.argv[1:]
plain = run(command)
output, errors, status = run(
    ["llvm-pgo", "record", "--source=bursts", "-F", "2000", "-o", path, "--", *command]
)
recorded = output, OURS.sub(b"", errors), status
if recorded != plain:
    sys.exit(f"plain:    {plain}\nrecorded: {recorded}")
messages = b"".join(OURS.findall(errors))
sys.stdout.buffer.write(output + b"status %d\n" % status + messages)
