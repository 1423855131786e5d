#!/usr/bin/env python3
"""What BOLT gains and costs; probes and convert against BOLT's own tools."""

import collections
import json
import pathlib
import time

import measure
import programs

PROBES = ["-O2", "-fpseudo-probe-for-profiling"]


def large_program(small):
    """LLVM's optimizer and x86 back end, on the IR of two of the small programs."""
    inputs = []
    for name in ("regex", "json"):
        inputs.append(pathlib.Path(f"{name}.bc").resolve())
        if not inputs[-1].exists():
            unoptimized = ("-O2", "-Xclang", "-disable-llvm-passes", "-emit-llvm")
            measure.run("clang++", *unoptimized, "-c", *small[name].sources)
    root = measure.LLVM_BIN.parent
    parts = ("passes", "irreader", "x86codegen")
    libraries = measure.run("llvm-config", "--link-static", "--libfiles", *parts)
    return programs.Program(
        "compiler",
        "clang",
        [programs.HERE / "compiler.c"],
        *inputs,
        flags=[f"-I{root / 'include'}"],
        libraries=[*libraries.split(), "-lstdc++", "-lm", "-lz", "-lzstd"],
    )


def build(program, bolt):
    """Builds with `llvm-pgo build`, unless that has been done; returns the file."""
    app = pathlib.Path(program.name, "bolt" if bolt else "pgo", "app").resolve()
    if not app.exists():
        measure.run(
            *("llvm-pgo", "build", programs.write_project(program), "-B", app.parent),
            "-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld -Wl,--gc-sections",
            *("--target=app", f"--bolt={bolt}", "--", "app", program.train),
        )
    return app


def link_seconds(app):
    """Links again, which is the only step that BOLT makes longer."""
    measure.run("cmake", "--build", app.parent)
    app.unlink()
    start = time.perf_counter()
    measure.run("cmake", "--build", app.parent)
    return f"{time.perf_counter() - start:.1f} s"


def stripped_mb(path):
    measure.run("strip", path, "-o", "stripped")
    return f"{pathlib.Path('stripped').stat().st_size / 1e6:.2f}"


def gain(program, pairs):
    before, after = (build(program, bolt) for bolt in (False, True))
    if measure.run(before, program.evaluate) != measure.run(after, program.evaluate):
        raise SystemExit(f"{program.name}: BOLT changed its output")
    compare = ("llvm-pgo", "compare", "--paired", "--json", f"--runs={pairs}")
    result = json.loads(measure.run(*compare, before, after, "--", program.evaluate))
    return [
        program.name,
        "{speedup:.3f} ({low:.3f}-{high:.3f})".format(**result),
        f"{link_seconds(before)}, {link_seconds(after)}",
        f"{stripped_mb(before)}, {stripped_mb(after)}",
    ]


def speed_row(title, ours, theirs):
    ours, theirs = measure.side_by_side(ours, theirs, runs=1)
    memory = f"{ours.peak_mb:.0f} / {theirs.peak_mb:.0f}"
    ratios = (f"{theirs.wall / ours.wall:.1f}", f"{theirs.cpu / ours.cpu:.1f}")
    return [title, f"{ours.wall:.3g} s", f"{theirs.wall:.3g} s", *ratios, memory]


def time_probes(name, parts):
    """On small programs linked into one file, as Debian's libraries have no probes."""
    if not pathlib.Path(name).exists():
        objects = []
        for program in parts:
            for source in program.sources:
                objects.append(f"{program.name}-{source.stem}.o")
                rename = [f"-Dmain={program.name}_main"] if objects[1:] else []
                flags = (*PROBES, *program.flags, *rename)
                measure.run(program.compiler, *flags, "-c", source, "-o", objects[-1])
        measure.run("clang++", "-fuse-ld=lld", *objects, "-o", name)
    ours, theirs = (
        [*tool, name, "-o", "probed.out", "--print-pseudo-probes=all"]
        for tool in (["llvm-pgo", "probes"], ["llvm-bolt"])
    )

    def split(command):
        listing = measure.run(*command).partition("Pseudo Probe Desc:")[2]
        decoded, _, rest = listing.partition("Pseudo Probe Address Conversion")
        lines = rest.splitlines()
        return decoded, [x for x in lines if x.startswith(("Address: 0x", "Deleted"))]

    (decoded, converted), (expected, reference) = split(ours), split(theirs)
    if decoded != expected:
        raise SystemExit("probes: the decoded probes differ")
    same = sum(a == b for a, b in zip(converted, reference)) / len(reference)
    title = f"probes: {len(reference):,}, {same:.1%} converted to BOLT's address"
    return speed_row(title, ours, theirs)


def read_edges(path):
    edges = collections.Counter()
    for line in pathlib.Path(path).read_text().splitlines():
        edge, _, count = line.rsplit(" ", 2)
        edges[edge] += int(count)
    return edges


def time_convert(program):
    binary = build(program, bolt=False)
    data = binary.with_name("perf.data")
    if not data.exists():
        record = ("llvm-pgo", "record", "-b", "-F", "5000", "-o", data)
        measure.run(*record, "--", binary, program.evaluate)
    row = speed_row(
        f"convert --format=bolt: {program.name}, {data.stat().st_size / 1e6:.0f} MB",
        ["llvm-pgo", "convert", "--format=bolt", "--binary", binary, data, "-o", "pa"],
        ["perf2bolt", binary, "-p", data, "-o", "theirs.fdata"],
    )
    measure.run("perf2bolt", binary, "--pa", "-p", "pa", "-o", "ours.fdata")
    if read_edges("ours.fdata") != read_edges("theirs.fdata"):
        raise SystemExit("convert: BOLT gets other counts from it than from perf2bolt")
    return row


def main():
    parser = measure.parser(__doc__)
    parser.add_argument("--pairs", type=int, default=4, help="runs of each program")
    parser.add_argument("--only", nargs="*", help="programs to time BOLT's gain on")
    args = parser.parse_args()
    with measure.workspace(args) as work:
        small = {program.name: program for program in programs.load(work)}
        large = large_program(small)
        measure.print_table(
            ["Program", "Speed-up over PGO", "Link without, with", "Stripped MB"],
            [
                gain(program, args.pairs)
                for program in (large, *small.values())
                if args.only is None or program.name in args.only
            ],
        )
        measure.print_table(
            ["Work", "llvm-pgo", "BOLT's tool", "Times as fast", "By CPU", "Peak MB"],
            [
                time_probes("probed-regex", [small["regex"]]),
                time_probes("probed", small.values()),
                time_convert(small["regex"]),
                time_convert(large),
            ],
        )


if __name__ == "__main__":
    main()
