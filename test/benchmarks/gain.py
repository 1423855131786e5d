"""How much faster each mode makes real programs, beside PGO done by hand."""

import json
import math
import shlex
import shutil

import measure
import programs
from measure import run

OURS = ["instr", "cs", "autofdo", "csspgo"]
HAND = {"hand PGO": [], "hand PGO + ThinLTO": ["-flto=thin"]}


def compile_by_hand(program, output, *flags):
    words = [*program.flags, *program.sources, *program.libraries]
    run(program.compiler, "-O2", "-fuse-ld=lld", *flags, *words, "-o", output)


def build_by_hand(program):
    """The steps of clang's manual. Returns the plain build and the others."""
    plain, profile = f"{program.name}.plain", f"{program.name}.profdata"
    builds = {name: f"{program.name}.hand{i}" for i, name in enumerate(HAND)}
    if not shutil.which(f"./{plain}"):
        shutil.rmtree("raw", ignore_errors=True)
        compile_by_hand(program, "counting", "-fprofile-generate=raw")
        run("./counting", program.train)
        run("llvm-profdata", "merge", "raw", "-o", profile)
        for name, flags in HAND.items():
            compile_by_hand(program, builds[name], f"-fprofile-use={profile}", *flags)
        compile_by_hand(program, plain)
    return plain, builds


def build_with_tool(program, mode):
    build = f"{program.name}/{mode}"
    if shutil.which(f"{build}/app"):
        return f"{build}/app"
    run(
        *["llvm-pgo", "build", programs.write_project(program), "-B", build],
        *[*programs.CMAKE_OPTIONS, "--target=app", f"--mode={mode}"],
        *["--", "app", program.train],
    )
    return f"{build}/app"


def compare(program, baseline, other, runs):
    if run(f"./{baseline}", program.evaluate) != run(f"./{other}", program.evaluate):
        raise SystemExit(f"{other} computes something else")
    options = shlex.split(f"--paired --json --runs={runs}")
    words = ["llvm-pgo", "compare", baseline, other, *options, "--", program.evaluate]
    return json.loads(run(*words))


def describe(result):
    return f"{result['speedup']:.3f} ± {result['high'] - result['speedup']:.3f}"


def main():
    parser = measure.parser(__doc__)
    parser.add_argument("--runs", type=int, default=16, help="pairs for each cell")
    parser.add_argument("--modes", nargs="+", choices=OURS, default=OURS)
    args = parser.parse_args()
    with measure.workspace(args) as work:
        suite = programs.load(work)
        builds = {}
        for program in suite:
            plain, by_hand = build_by_hand(program)
            twin = shutil.copy(plain, f"{plain}.copy")
            ours = {mode: build_with_tool(program, mode) for mode in args.modes}
            builds[program.name] = plain, {"a copy of -O2": twin, **by_hand, **ours}

        # Nothing is compiled from here on.
        results = {}
        for program in suite:
            plain, others = builds[program.name]
            for name, other in others.items():
                result = compare(program, plain, other, max(args.runs, 2))
                results.setdefault(name, []).append(result)

    def gain(row):
        return math.prod(cell["speedup"] for cell in row) ** (1 / len(row)) - 1

    measure.print_table(
        ["Speed-up over -O2", *builds, "Gain", "Times hand PGO's"],
        [
            [
                name,
                *map(describe, row),
                f"{gain(row):.1%}",
                f"{gain(row) / gain(results['hand PGO']):.2f}",
            ]
            for name, row in results.items()
        ],
    )


if __name__ == "__main__":
    main()
