"""Reads `perf script -F ip,sym,brstacksym`; prints the stacks above main.

Fails unless each stack starts where its sample's last branch went. Stacks
that make up less than a thousandth of the samples are left out.
"""

import collections
import sys

stacks, frames = collections.Counter(), []
for line in sys.stdin:
    if line.startswith("\t"):
        frames.append(line.split()[1])
    elif line.strip():
        target = line.split("/")[1].split("+")[0]
        if target != frames[0]:
            sys.exit(f"a branch to {target} has the stack {frames}")
        stacks[" ".join(frames).split(" __libc")[0]] += 1
        frames = []
for stack in sorted(stacks):
    if stack != "main" and stacks[stack] * 1000 > sum(stacks.values()):
        print(stack)
