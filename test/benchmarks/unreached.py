"""How fast code is that training never reached: each program is trained on an
empty input, and timed on a real one."""

import dataclasses
import pathlib

import builds
import measure
import programs


def main():
    args = measure.parser(__doc__).parse_args()
    with measure.workspace(args) as work:
        built = []
        for program in programs.load(work)[1:]:
            idle = dataclasses.replace(program, train=pathlib.Path("/dev/null"))
            plain, by_hand = builds.plain(idle), builds.by_hand(idle)
            ours = builds.with_tool(idle, "cs")
            built.append((program, plain, [by_hand, ours]))
        measure.print_table(
            ["Speed over -O2", "hand PGO", "cs"],
            [
                [program.name]
                + [
                    builds.describe(builds.compare(program, plain, other, 6))
                    for other in others
                ]
                for program, plain, others in built
            ],
        )


if __name__ == "__main__":
    main()
