#!/usr/bin/env python3
"""Times merge, show and overlap against llvm-profdata."""

import os
import pathlib
import random

import measure
import programs

RUNS = 500
FUNCTIONS = 20_000
LISTING = ("--all-functions", "--counts", "--ic-targets")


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


def collect_large():
    """Returns a directory of ten raw profiles of a generated program."""
    raw = pathlib.Path("large-raw")
    if not raw.exists():
        rng = random.Random(1)
        names = [
            f"_ZN7project{rng.getrandbits(rng.randrange(40, 400)):x}_{index}Ev"
            for index in range(FUNCTIONS)
        ]
        lines = ["int sink;"]
        for name in names:
            tests = (f"if (n % {rng.randint(2, 99)}) ++sink;" for _ in name[::20])
            lines.append(f"void {name}(int n) {{ {' '.join(tests)} }}")
        lines += [
            f"void (*all[])(int) = {{ {', '.join(names)} }};",
            "int main(int argc, char **argv) {",
            f"  for (int f = 0; f < {FUNCTIONS}; f += 1 + f % 3)",
            "    for (int n = *argv[1]; n < f % 999; ++n) all[f](n);",
            "}",
        ]
        pathlib.Path("large.c").write_text("\n".join(lines))
        measure.run("clang", "-fprofile-generate", "large.c", "-o", "large")
        for run in range(10):
            profile = {"LLVM_PROFILE_FILE": f"partial/{run}.profraw"}
            measure.run("./large", run, env=os.environ | profile)
        os.rename("partial", raw)
    return raw


def sample(duktape):
    """Writes {small,large}-{0,1}.{prof,txt}: Duktape's profiles, with probes and
    contexts, on two scripts; a large one is ten renamed copies of a small one."""
    if pathlib.Path("large-1.prof").exists():
        return
    measure.run(
        *("clang", "-O2", "-g1", "-fpseudo-probe-for-profiling", "-o", "probed"),
        *("-fno-omit-frame-pointer", "-mno-omit-leaf-frame-pointer"),
        *(*duktape.sources, *duktape.flags, *duktape.libraries),
    )
    for index, script in enumerate((duktape.train, duktape.evaluate)):
        small, large = (pathlib.Path(f"{x}-{index}.txt") for x in ("small", "large"))
        measure.run("llvm-pgo", "record", "-F5000", "--", "./probed", script)
        convert = ("llvm-pgo", "convert", "--binary=probed", "--format=text")
        measure.run(*convert, "perf.data", "-o", small)
        text = small.read_text()
        large.write_text("".join(text.replace("duk_", f"du{n}_") for n in range(10)))
        for path in small, large:
            binary = path.with_suffix(".prof")
            measure.run("llvm-profdata", "merge", "--sample", path, "-o", binary)
    os.remove("perf.data")


def megabytes(*paths):
    return f"{sum(os.path.getsize(path) for path in paths) / 1e6:.1f} MB"


def compare(title, command, *arguments):
    tools = ("llvm-pgo", "llvm-profdata")
    ours, theirs = measure.side_by_side(
        *([tool, command, *arguments, "-o", tool] for tool in tools), runs=7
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


def instrumented_rows(title, raw):
    files = sorted(raw.iterdir())
    indexed = [f"{index}.profdata" for index in range(10)]
    for index, path in enumerate(indexed):
        measure.run("llvm-profdata", "merge", *files[index::10], "-o", path)
    one, first = raw / "9.profraw", indexed[0]
    return [
        compare(f"{title}: merge {len(files)} raw, {megabytes(*files)}", "merge", raw),
        compare(f"{title}: merge one raw", "merge", one),
        compare(f"{title}: merge 10 indexed", "merge", *indexed),
        compare(f"{title}: merge to text", "merge", "--text", first),
        compare(f"{title}: show", "show", *LISTING, first),
        compare(f"{title}: show raw", "show", one),
        compare(f"{title}: overlap", "overlap", first, one),
    ]


def sample_rows(size, suffix):
    files = [f"{size}-{index}.{suffix}" for index in range(2)]
    title = f"samples, {megabytes(files[1])}{' as text' if suffix == 'txt' else ''}"
    return [
        compare(f"{title}: {command}", command, "--sample", *inputs)
        for command, inputs in (
            ("merge", files),
            ("show", files[1:]),
            ("overlap", files),
        )
    ]


def main():
    with measure.workspace(measure.parser(__doc__).parse_args()) as work:
        small = {program.name: program for program in programs.load(work)}
        sample(small["duktape"])
        rows = [
            *instrumented_rows("duktape", collect(small["duktape"])),
            *instrumented_rows("json", collect(small["json"])),
            *instrumented_rows(f"{FUNCTIONS:,} functions", collect_large()),
            *sample_rows("small", "prof"),
            *sample_rows("large", "prof"),
            *sample_rows("large", "txt"),
        ]
    header = ["Work", "llvm-pgo", "llvm-profdata", "Times as fast", "By CPU", "Peak MB"]
    measure.print_table(header, rows)


if __name__ == "__main__":
    main()
