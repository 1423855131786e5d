"""How much faster each mode makes real programs, beside PGO done by hand, and
what each costs to build."""

import json
import math
import pathlib
import resource
import shlex
import shutil

import measure
import programs
from measure import run

OURS = ["instr", "cs", "autofdo", "csspgo", "tune"]
HAND = {
    "hand PGO": [],
    "hand PGO, -O3": ["-O3"],
    "hand PGO, ThinLTO": ["-flto=thin"],
}


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cached(output, build):
    """Builds a file unless that is done, and keeps the CPU time beside it."""
    cost = pathlib.Path(f"{output}.seconds")
    if not cost.exists():
        start = cpu_seconds()
        build()
        cost.write_text(f"{cpu_seconds() - start:.0f}")
    return output


def compile_by_hand(program, output, *flags):
    words = [*program.flags, *program.sources, *program.libraries]
    run(program.compiler, "-O2", "-fuse-ld=lld", *flags, *words, "-o", output)


def build_plain(program, level="-O2"):
    output = f"{program.name}{level}"
    return cached(output, lambda: compile_by_hand(program, output, level))


def build_by_hand(program, *flags):
    """The steps of clang's manual."""
    output = f"{program.name}.hand{''.join(flags)}"

    def build():
        raw, profile = f"{output}.raw", f"{output}.profdata"
        shutil.rmtree(raw, ignore_errors=True)
        compile_by_hand(program, output, f"-fprofile-generate={raw}", *flags)
        run(f"./{output}", program.train)
        run("llvm-profdata", "merge", raw, "-o", profile)
        compile_by_hand(program, output, f"-fprofile-use={profile}", *flags)

    return cached(output, build)


def build_with_tool(program, mode, *options, name=None):
    build = f"{program.name}/{name or mode}"
    if mode == "tune":
        benchmark = shlex.join(["app", str(program.search)])
        options += f"--benchmark={benchmark}", "-DLLVM_PGO_PAIRED=ON"
    words = ["llvm-pgo", "build", programs.write_project(program), "-B", build]
    words += [*programs.CMAKE_OPTIONS, *options, "--target=app", f"--mode={mode}"]
    return cached(f"{build}/app", lambda: run(*words, "--", "app", program.train))


def build_all(program, modes):
    plain = build_plain(program)
    twin = f"{plain}.copy"
    return {
        "-O2, built again": cached(twin, lambda: compile_by_hand(program, twin)),
        "-O3": build_plain(program, "-O3"),
        **{name: build_by_hand(program, *flags) for name, flags in HAND.items()},
        **{mode: build_with_tool(program, mode) for mode in modes},
        "cs, BOLT": build_with_tool(program, "cs", "--bolt", name="cs-bolt"),
    }


def compare(program, baseline, other, runs):
    if run(f"./{baseline}", program.evaluate) != run(f"./{other}", program.evaluate):
        raise SystemExit(f"{other} computes something else")
    options = shlex.split(f"--paired --json --runs={runs}")
    words = ["llvm-pgo", "compare", baseline, other, *options, "--", program.evaluate]
    return json.loads(run(*words))


def describe(result):
    return f"{result['speedup']:.3f} ± {result['high'] - result['speedup']:.3f}"


def gain(results):
    return math.prod(cell["speedup"] for cell in results) ** (1 / len(results)) - 1


def main():
    parser = measure.parser(__doc__)
    parser.add_argument("--runs", type=int, default=16, help="pairs for each cell")
    parser.add_argument("--modes", nargs="+", choices=OURS, default=OURS)
    args = parser.parse_args()
    with measure.workspace(args) as work:
        suite = programs.load(work)
        builds = [build_all(program, args.modes) for program in suite]

        # Nothing is compiled from here on.
        results, costs = {}, {}
        for program, others in zip(suite, builds):
            for name, other in others.items():
                result = compare(program, build_plain(program), other, args.runs)
                results.setdefault(name, []).append(result)
                cost = pathlib.Path(f"{other}.seconds").read_text()
                costs.setdefault(name, []).append(cost)
        tunings = {
            program.name: pathlib.Path(others["tune"] + ".pgo/Release/app.tune")
            for program, others in zip(suite, builds)
            if "tune" in others
        }

        measure.print_table(
            ["Speed-up over -O2", *(program.name for program in suite)]
            + ["Gain", "Times hand PGO's", "CPU seconds to build each"],
            [
                [name, *map(describe, row), f"{gain(row):.1%}"]
                + [f"{gain(row) / gain(results['hand PGO']):.2f}"]
                + [", ".join(costs[name])]
                for name, row in results.items()
            ],
        )
        for name, tuning in tunings.items():
            print(f"{name}:\n{tuning.read_text()}")


if __name__ == "__main__":
    main()
