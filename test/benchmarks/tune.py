"""What a search finds in a program whose branches cannot be predicted."""

import pathlib

import builds
import measure
import programs


def main():
    with measure.workspace(measure.parser(__doc__).parse_args()):
        source = programs.HERE / "sort.cpp"
        program = programs.Program("sort", "clang++", [source], "1", "3000", "500")
        plain = builds.plain(program)
        built = {
            "hand PGO": builds.by_hand(program),
            **{mode: builds.with_tool(program, mode) for mode in ("cs", "tune")},
        }
        results = [builds.compare(program, plain, b, 16) for b in built.values()]
        measure.print_table(
            ["Speed-up over -O2", *built], [["sort", *map(builds.describe, results)]]
        )
        print(pathlib.Path(built["tune"] + ".pgo/Release/app.tune").read_text())


if __name__ == "__main__":
    main()
