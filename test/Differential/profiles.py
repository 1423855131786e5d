"""Makes up sample profiles and unpredictable branches for a program.

No profile may change what a program computes, so a made-up one is as good a test
as a recording. It is also repeatable, and covers code that never runs.
"""

import re

_FUNCTION = re.compile(r'^!\d+ = !\{i64 -?\d+, i64 (-?\d+), !"([^"]+)"\}$', re.M)
_POSITION = re.compile(r"!DILocation\(line: (\d+), column: (\d+)")
# The lines or probes of each function that get a count.
_PLACES = 300


def samples(ir, by_probe, rng):
    """A profile in LLVM's text format for the functions of IR that has probes."""
    lines = []
    for checksum, name in _FUNCTION.findall(ir):
        # Some functions are flat, and others have a few places that dominate.
        spread = rng.choice([0, 2, 8])
        places = range(int(by_probe), _PLACES)
        counts = [1 + int(100000 * rng.random() ** spread) for _ in places]
        lines.append(f"{name}:{sum(counts)}:{counts[0]}")
        lines += [f" {place}: {count}" for place, count in zip(places, counts)]
        if by_probe:
            lines.append(f" !CFGChecksum: {int(checksum) % 2**64}")
    return "".join(line + "\n" for line in lines)


def unpredictable(ir, source, rng):
    """Some of the IR's source positions, as -llvm-pgo-unpredictable takes them."""
    positions = sorted(set(_POSITION.findall(ir)))
    chosen = rng.sample(positions, min(len(positions) // 3, 500))
    return [f"{source.name}:{line}:{column}" for line, column in chosen]
