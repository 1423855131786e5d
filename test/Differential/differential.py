#!/usr/bin/env python3
"""Checks that random programs print the same with our passes as without.

Each is built plainly, and with everything hot under each kind of profile. It is
then run on other input than it was trained on. llvm-pgo and LLVM's tools are taken
from PATH. For a longer run than the test suite's:

  PATH=$PWD/build/bin:/usr/lib/llvm-22/bin:$PATH \\
    test/Differential/differential.py --first=100 --count=200 /tmp/differential
"""

import argparse
import collections
import difflib
import pathlib
import random
import shutil
import sys

import snippets
from builds import MODES, REWRITES, Builder, Failure
from generator import Generator

TRAINING, INPUTS = ["1"], ["2", "3", "4"]


def outputs(builder, program):
    return [
        line
        for seed in INPUTS
        for line in builder.run(f"./{program}", seed).stdout.splitlines()
    ]


def check(seed, work, fired):
    """Returns what is wrong with one program's builds, and adds to `fired`."""
    rng = random.Random(seed)
    # Only C++20 has coroutines, and only C++17 leaves strings to the library.
    standard = [17, 20][seed % 2]
    source = work / "program.cpp"
    source.write_text(Generator(rng).program(coroutines=standard == 20))
    flags = [f"-std=c++{standard}", *rng.choice([[], ["-O3"], ["-fno-math-errno"]])]
    builder = Builder(source, work, flags, ["thin", "thin", "off", "full"][seed % 4])
    builder.plain()
    expected = outputs(builder, "plain")
    problems = []
    for kind in MODES:
        try:
            fired[kind] += builder.optimized(kind, TRAINING, rng)
            actual = outputs(builder, kind)
        except Failure as failure:
            problems.append(f"{source}, {kind} profile: {failure}")
            continue
        if actual != expected:
            lines = difflib.unified_diff(expected, actual, "plain", kind, lineterm="")
            problems.append("\n".join([f"{source} differs:", *list(lines)[:12]]))
    return problems


def report(fired):
    """Prints how often each rewrite was made, and returns what was not tested."""
    problems = []
    print(f"{'':38}" + "".join(f"{kind:>9}" for kind in MODES))
    for name, starts in REWRITES.items():
        for start in starts:
            counts = [fired[kind][name, start] for kind in MODES]
            print(f"{name:20}{start:18}" + "".join(f"{n:9}" for n in counts))
            if not any(counts):
                problems.append(f"{name} never fired for '{start}'")
        problems += [
            f"{name} never fired under a {kind} profile"
            for kind in snippets.KINDS.get(name, MODES)
            if not any(fired[kind][name, start] for start in starts)
        ]
    return problems


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=4, help="how many programs")
    parser.add_argument("work", type=pathlib.Path, help="where failures are kept")
    args = parser.parse_args()

    fired = collections.defaultdict(collections.Counter)
    problems = []
    for seed in range(args.first, args.first + args.count):
        work = args.work.resolve() / f"seed-{seed}"
        shutil.rmtree(work, ignore_errors=True)
        work.mkdir(parents=True)
        found = check(seed, work, fired)
        if not found:
            shutil.rmtree(work)
        problems += found
    problems += report(fired)
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
