"""Reads modules of IR, and says how often each call in a function `pick` runs."""

import re
import sys

for module in sys.stdin.read().split("; ModuleID"):
    body = re.search(r"^define [^\n]*@pick.*?^}", module, re.M | re.S)
    if not body:
        continue
    branch = re.search(r"label %(\S+), label %(\S+),.*!prof (!\d+)", body[0])
    *labels, node = branch.groups()
    weights = re.search(rf"^{node} = .* i32 (\d+), i32 (\d+)", module, re.M).groups()
    for label, weight in zip(labels, map(int, weights)):
        callee = re.search(rf"^{label}:.*?call void @(\w+)\(", body[0], re.M | re.S)[1]
        share = weight / sum(map(int, weights))
        kind = "rare" if share < 0.2 else "usual" if share > 0.8 else share
        print(callee, "is", kind)
