#!/usr/bin/env python3
"""Times what costs the same on any input: starting, flags, doctor and record."""

import measure

PERF = ["perf", "record", "-e", "cpu-clock:u", "-F", "50", "-g", "-o", "peer.data"]
COUNT = ["perl", "-e", "$sum += $_ for 1..30_000_000"]


def row(title, ours, *peer):
    """With a peer, the ratio is that of CPU times."""
    mine, *theirs = measure.side_by_side(["llvm-pgo", *ours], *peer, runs=7)
    if not peer:
        return [title, mine, "", "", ""]
    return [title, mine, peer[0][0], theirs[0], f"{theirs[0].cpu / mine.cpu:.1f}"]


def main():
    with measure.workspace(measure.parser(__doc__).parse_args()):
        use = ["flags", "--stage=use", "--profile=app.profdata"]
        rows = [
            row("--version", ["--version"], ["llvm-profdata", "--version"]),
            row("record: true", ["record", "--", "true"], [*PERF, "true"]),
            row("record: a loop in Perl", ["record", "--", *COUNT], [*PERF, *COUNT]),
            row("flags", use),
            row("flags, trying the plug-in", [*use, "--", "clang"]),
            row("flags, compiling the runtime", ["flags", "--stage=generate"]),
            row("doctor", ["doctor"]),
        ]
    measure.print_table(["Work", "llvm-pgo", "Peer", "Its time", "By CPU"], rows)


if __name__ == "__main__":
    main()
