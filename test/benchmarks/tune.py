"""What a search finds in a program whose branches cannot be predicted."""

import pathlib

import gain
import measure
import programs


def main():
    with measure.workspace(measure.parser(__doc__).parse_args()):
        source = programs.HERE / "sort.cpp"
        program = programs.Program("sort", "clang++", [source], "1", "3000", "500")
        plain = gain.build_plain(program)
        builds = {
            "hand PGO": gain.build_by_hand(program),
            **{mode: gain.build_with_tool(program, mode) for mode in ("cs", "tune")},
        }
        results = [gain.compare(program, plain, b, 16) for b in builds.values()]
        measure.print_table(
            ["Speed-up over -O2", *builds], [["sort", *map(gain.describe, results)]]
        )
        print(pathlib.Path(builds["tune"] + ".pgo/Release/app.tune").read_text())


if __name__ == "__main__":
    main()
