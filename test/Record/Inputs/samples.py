"""Prints the percentage of a recording's samples that each name has.

usage: samples.py <perf.data> <perf script field> [<name> <least> <most>]...
Fails if one of the given names has less or more.
"""

import collections
import subprocess
import sys

path, field, *bounds = sys.argv[1:]
fields = "ip,sym" if field == "sym" else field
text = subprocess.check_output(
    ["perf", "script", "-i", path, "--hide-call-graph", "-F", fields], text=True
)
counts = collections.Counter(line.split()[-1] for line in text.splitlines())
shares = {name: 100 * count / sum(counts.values()) for name, count in counts.items()}
for name in sorted(shares):
    print(f"{name} {shares[name]:.1f}")
for name, least, most in zip(bounds[::3], bounds[1::3], bounds[2::3]):
    if not float(least) <= shares.get(name, 0) <= float(most):
        sys.exit(f"{name} should have {least}% to {most}%")
