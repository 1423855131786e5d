"""Runs a command plainly, and then in bursts at the highest rate.

Fails unless the two runs have the same output and status, and the second was
sampled. Prints the output and the status.
"""

import os
import re
import subprocess
import sys

RECORD = ["llvm-pgo", "record", "--source=bursts", "-F", "max", "-o", os.devnull, "--"]


def run(command):
    done = subprocess.run(command, capture_output=True, timeout=300)
    return done.stdout, done.stderr, done.returncode


plain = run(sys.argv[1:])
output, errors, status = run(RECORD + sys.argv[1:])
recorded = output, re.sub(rb"(?m)^llvm-pgo: .*\n", b"", errors), status
if recorded != plain:
    sys.exit(f"plain:    {plain}\nrecorded: {recorded}")
if not re.search(rb"recorded \d{3,} samples", errors):
    sys.exit(f"too few samples: {errors}")
sys.stdout.buffer.write(output + b"status %d\n" % status)
