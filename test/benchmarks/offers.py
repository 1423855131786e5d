"""What more is to be had from changes that no default may make: to how a program
gets its libraries, or to the CPUs that it runs on."""

import builds
import measure
import programs


def linking(flags):
    return [f"-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld {flags}"]


def compiling(flags):
    return [f"-DCMAKE_{language}_FLAGS={flags}" for language in ("C", "CXX")]


OFFERS = {
    "-static-libstdc++": linking("-static-libstdc++"),
    "-static": linking("-static"),
    "-lmimalloc": linking("-lmimalloc"),
    "-march=x86-64-v3": compiling("-march=x86-64-v3 -ffp-contract=off"),
}


def main():
    args = measure.parser(__doc__).parse_args()
    with measure.workspace(args) as work:
        suite = programs.load(work)
        defaults = [builds.with_tool(program, "instr") for program in suite]
        built = {
            offer: [
                builds.with_tool(program, "instr", *options, name=f"offer{index}")
                for program in suite
            ]
            for index, (offer, options) in enumerate(OFFERS.items())
        }
        rows = []
        for offer, others in built.items():
            row = [builds.compare(*each, 12) for each in zip(suite, defaults, others)]
            rows.append([f"`{offer}`", *map(builds.describe, row)])
        measure.print_table(
            ["Speed-up over mode instr", *(program.name for program in suite)], rows
        )


if __name__ == "__main__":
    main()
