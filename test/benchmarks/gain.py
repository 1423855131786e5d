"""How much faster each mode makes real programs, beside PGO done by hand, and
what each costs to build."""

import concurrent.futures
import functools
import statistics

import builds
import measure
import programs

MODES = ["instr", "cs", "autofdo", "csspgo"]


def build_all(modes, program):
    """The plain build, and the others by name."""
    return builds.plain(program), {
        "-O2 again": builds.plain(program, "twin"),
        "Hand PGO": builds.by_hand(program),
        **{f"`{mode}`": builds.with_tool(program, mode) for mode in modes},
    }


def summarize(results, built):
    """The last rows of the table, each with a cell for each kind of build."""

    def mean_ratio(figure, name):
        ratios = (figure(others[name]) / figure(plain) for plain, others in built)
        return f"{statistics.geometric_mean(ratios):.2f}"

    speeds = {name: [row[name]["speedup"] for row in results] for name in results[0]}
    means = {name: statistics.geometric_mean(each) for name, each in speeds.items()}
    hand = means["Hand PGO"]
    return [
        ["**Geometric mean**", *(f"{mean:.3f}" for mean in means.values())],
        ["Range", *(f"{min(each):.2f}-{max(each):.2f}" for each in speeds.values())],
        ["Over hand PGO", *(f"{mean / hand:.3f}" for mean in means.values())],
        ["Size of code", *(mean_ratio(builds.code_size, name) for name in means)],
        ["CPU time to build", *(mean_ratio(builds.cost, name) for name in means)],
    ]


def main():
    parser = measure.parser(__doc__)
    programs.add_options(parser)
    parser.add_argument("--runs", type=int, default=8, help="pairs for each cell")
    parser.add_argument("--modes", nargs="*", choices=MODES, default=MODES)
    parser.add_argument("--build-only", action="store_true", help="time nothing")
    args = parser.parse_args()
    with measure.workspace(args) as work:
        suite = programs.chosen(args, work)
        with concurrent.futures.ProcessPoolExecutor() as pool:
            built = list(pool.map(functools.partial(build_all, args.modes), suite))
        if args.build_only:
            return

        results = [
            {
                name: builds.compare(program, plain, other, args.runs)
                for name, other in others.items()
            }
            for program, (plain, others) in zip(suite, built)
        ]
        rows = [
            [program.name, *map(builds.describe, row.values())]
            for program, row in zip(suite, results)
        ]
        measure.print_table(
            ["Speed-up over -O2", *results[0]], rows + summarize(results, built)
        )


if __name__ == "__main__":
    main()
