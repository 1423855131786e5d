"""How fast code is that training never reached: each program is trained on an
empty input, and timed on a real one."""

import dataclasses
import pathlib

import gain
import measure
import programs


def main():
    args = measure.parser(__doc__).parse_args()
    with measure.workspace(args) as work:
        builds = []
        for program in programs.load(work)[1:]:
            idle = dataclasses.replace(program, train=pathlib.Path("/dev/null"))
            plain, by_hand = gain.build_plain(idle), gain.build_by_hand(idle)
            ours = gain.build_with_tool(idle, "cs")
            builds.append((program, plain, [by_hand, ours]))
        measure.print_table(
            ["Speed over -O2", "hand PGO", "cs"],
            [
                [program.name]
                + [gain.describe(gain.compare(program, plain, b, 6)) for b in others]
                for program, plain, others in builds
            ],
        )


if __name__ == "__main__":
    main()
