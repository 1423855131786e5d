"""What each of our passes adds: the speed of a build with the flags of
`llvm-pgo flags`, over that of the same build with one pass left out."""

import concurrent.futures
import functools
import pathlib
import re
import shlex
import statistics

import builds
import measure
import programs
from measure import run

REGISTRY = measure.CHECKOUT / "llvm-tool" / "Plugin" / "PassRegistry.def"
PASSES = re.findall(
    r'_PASS\("(.+)", (?:BeforeCounters|Peephole|AfterInlining)', REGISTRY.read_text()
)


def build_all(mode, passes, program):
    """The build with all passes, and one without each of `passes` that changes it."""
    state = pathlib.Path(f"{builds.with_tool(program, mode)}.pgo/Release")
    command = ["llvm-pgo", "flags", f"--mode={mode}", "--stage=use"]
    command += [f"--profile={state}/compiler.profile", "--", "clang"]
    use = shlex.split(run(*command))

    def build(suffix, *more):
        output = f"{program.name}.{mode}.{suffix}"
        return builds.cached(
            output, lambda: builds.compile_by_hand(program, output, *use, *more)
        )

    whole = build("passes", "-Rpass=" + "|".join(PASSES))
    fired = set(re.findall(r"\[-Rpass=([\w-]+)\]", builds.messages(whole)))
    return whole, {
        name: build(f"no-{name}", "-mllvm", f"-llvm-pgo-skip={name}")
        for name in passes
        if name in [*fired, "all"]
    }


def describe(name, suite, built, runs):
    """A row of the table. A program that the pass does not change counts as 1."""
    speeds, sizes = {}, []
    for program, (whole, others) in zip(suite, built):
        if name in others:
            result = builds.compare(program, others[name], whole, runs)
            speeds[program.name] = result["speedup"]
            sizes.append(builds.code_size(whole) / builds.code_size(others[name]))
    if not speeds:
        return [f"`{name}`", 0, "", "", "", ""]
    ranked = sorted(speeds, key=speeds.get)
    ones = [1] * (len(suite) - len(speeds))
    return [
        f"`{name}`",
        len(speeds),
        f"{statistics.geometric_mean([*speeds.values(), *ones]):.3f}",
        *(f"{speeds[ranked[end]]:.3f} ({ranked[end]})" for end in (-1, 0)),
        f"{statistics.geometric_mean(sizes + ones):.3f}",
    ]


def main():
    parser = measure.parser(__doc__)
    programs.add_options(parser)
    parser.add_argument(
        "--mode", choices=["instr", "autofdo", "csspgo"], default="instr"
    )
    parser.add_argument("--passes", nargs="+", default=[*PASSES, "all"])
    parser.add_argument("--runs", type=int, default=6, help="pairs for each build")
    args = parser.parse_args()
    with measure.workspace(args) as work:
        suite = programs.chosen(args, work)
        build = functools.partial(build_all, args.mode, args.passes)
        with concurrent.futures.ProcessPoolExecutor() as pool:
            built = list(pool.map(build, suite))
        measure.print_table(
            ["Pass", "Programs changed", "Speed", "Best", "Worst", "Size of code"],
            [describe(name, suite, built, args.runs) for name in args.passes],
        )


if __name__ == "__main__":
    main()
