#!/usr/bin/env python3
"""Times merge, show and overlap against llvm-profdata."""

import os
import pathlib

import measure
import programs

RUNS = 500


def collect(program):
    """Runs an instrumented PIE on RUNS slices of its input; returns the directory."""
    raw = pathlib.Path(f"{program.name}-raw")
    if not raw.exists():
        measure.run(
            program.compiler,
            *("-O2", "-fprofile-generate", "-o", program.name),
            *program.sources,
            *program.flags,
            *program.libraries,
        )
        lines = program.train.read_text().splitlines(keepends=True)
        for run in range(RUNS):
            if program.name == "duktape":
                text = f"for (i = 0, s = []; i < {run}; i++) s.push('' + i); s.sort()"
            else:
                text = "".join(lines[run::RUNS])
            pathlib.Path("slice").write_text(text)
            profile = {"LLVM_PROFILE_FILE": f"partial/{run}.profraw"}
            measure.run(f"./{program.name}", "slice", env=os.environ | profile)
        os.rename("partial", raw)
    return raw


def write_samples(path, scale):
    """A sample profile of 5,000 functions."""
    with open(path, "w") as out:
        for function in range(5000):
            counts = [(function * 7 + line * scale) % 997 for line in range(20)]
            out.write(f"function{function}:{sum(counts)}:{counts[0]}\n")
            out.writelines(f" {line}: {count}\n" for line, count in enumerate(counts))
    return path


def compare(title, command, *arguments):
    tools = ("llvm-pgo", "llvm-profdata")
    ours, theirs = measure.side_by_side(
        *([tool, command, *arguments, "-o", tool] for tool in tools), runs=11
    )
    if command == "merge":
        kind = "--sample" if "--sample" in arguments else "--instr"
        results = [measure.run(tools[1], "merge", "--text", kind, x) for x in tools]
    else:
        results = [pathlib.Path(tool).read_text() for tool in tools]
    # Values whose counts are equal may come in another order.
    if sorted(results[0].splitlines()) != sorted(results[1].splitlines()):
        raise SystemExit(f"{title}: the results differ")
    ratios = (f"{theirs.wall / ours.wall:.1f}", f"{theirs.cpu / ours.cpu:.1f}")
    memory = f"{ours.peak_mb:.0f} / {theirs.peak_mb:.0f}"
    return [title, ours, theirs, *ratios, memory]


def main():
    rows = []
    with measure.workspace(measure.parser(__doc__).parse_args()) as work:
        for program in programs.load(work):
            if program.name not in ("duktape", "json"):
                continue
            raw = collect(program)
            size = sum(path.stat().st_size for path in raw.iterdir()) / 1e6
            one = raw / "9.profraw"
            measure.run("llvm-pgo", "merge", raw, "-o", "sum")
            listing = ("--all-functions", "--counts", "--ic-targets")
            rows += [
                compare(f"{program.name}: merge {RUNS}, {size:.0f} MB", "merge", raw),
                compare(f"{program.name}: merge one raw", "merge", one),
                compare(f"{program.name}: show", "show", *listing, "sum"),
                compare(f"{program.name}: overlap", "overlap", "sum", one),
            ]
        samples = [write_samples(f"{scale}.prof", scale) for scale in (3, 5)]
        rows += [
            compare(f"5,000 sampled functions: {command}", command, "--sample", *files)
            for command, files in (
                ("merge", samples),
                ("show", samples[:1]),
                ("overlap", samples),
            )
        ]
    header = ["Work", "llvm-pgo", "llvm-profdata", "Times as fast", "By CPU", "Peak MB"]
    measure.print_table(header, rows)


if __name__ == "__main__":
    main()
