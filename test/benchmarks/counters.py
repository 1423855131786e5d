#!/usr/bin/env python3
"""Compares the CPU time of training builds with that of clang's own."""

import pathlib
import resource
import shlex
import shutil

import measure
import programs

KERNELS = ["scalar", "vector", "search", "calls", "indirect"]
WAYS = ["one", "threads", "forks"]
STAGES = {
    "generate": (["-fprofile-generate=raw"], []),
    "cs-generate": (
        ["-flto=thin", "-fprofile-use=first.profdata", "-fcs-profile-generate=raw"],
        ["--profile=first.profdata"],
    ),
}


def build(output, program, linker, flags):
    """Returns the CPU time that it takes."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    words = [*program.sources, *program.flags, *program.libraries, "-o", output]
    measure.run(program.compiler, "-O2", linker, *words, *flags)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def compare(program, linker, works, runs):
    """For each stage, gives the ratio of the builds, and then of each work."""
    ratios = {}
    for stage, (peer, options) in STAGES.items():
        shutil.rmtree("pgo-counts", ignore_errors=True)
        command = ["flags", f"--stage={stage}", *options, "--", program.compiler]
        flags = shlex.split(measure.run("llvm-pgo", *command, linker))
        ours = build("ours", program, linker, flags)
        ratios[stage] = [ours / build("peer", program, linker, peer)]
        for work in works:
            mine, theirs = measure.side_by_side(
                ["./ours", *work], ["./peer", *work], runs=runs
            )
            ratios[stage].append(mine.cpu / theirs.cpu)
        counts = pathlib.Path("pgo-counts").glob("*.counts")
        if stage == "generate":
            measure.run("llvm-pgo", "merge", *counts, "-o", "first.profdata")
    return {stage: [f"{r:.2f}" for r in row] for stage, row in ratios.items()}


def main():
    parser = measure.parser(__doc__)
    parser.add_argument("names", nargs="*", help="loops or programs (default all)")
    parser.add_argument("--linker", default="lld")
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    linker = f"-fuse-ld={args.linker}"
    with measure.workspace(args) as work:
        if not args.names or "loops" in args.names:
            source = programs.HERE / "loops.c"
            loops = programs.Program("loops", "clang", [source], source, source)
            works = [[kernel, way] for kernel in KERNELS for way in WAYS]
            rows = []
            for stage, ratios in compare(loops, linker, works, args.runs).items():
                for index, kernel in enumerate(KERNELS):
                    first = 1 + index * len(WAYS)
                    rows.append([stage, kernel, *ratios[first:][: len(WAYS)]])
            measure.print_table(["Stage", "Loop", *WAYS], rows)
        rows = [
            [stage, program.name, *ratios]
            for program in programs.load(work)
            if not args.names or program.name in args.names
            for stage, ratios in compare(
                program, linker, [[program.train]], args.runs
            ).items()
        ]
        if rows:
            measure.print_table(["Stage", "Program", "Build", "Training"], rows)


if __name__ == "__main__":
    main()
