"""What the loop costs: beside a shell script of its stages, when there is
nothing to do, and when configuring a large project."""

import pathlib
import shlex

import measure
import programs

OPTIONS = shlex.join(programs.CMAKE_OPTIONS)

# Mode cs as clang's manual gives it, with ThinLTO.
SCRIPT = """
stage() {{
  cmake -S {source} -B hand/$1 {options} "-DCMAKE_C_FLAGS=$2" "-DCMAKE_CXX_FLAGS=$2"
  cmake --build hand/$1
}}
train() {{ for input in {inputs}; do hand/$1/app $input; done; }}
rm -rf hand
stage 1 "-fprofile-generate=$PWD/hand/raw1"
train 1
llvm-profdata merge hand/raw1 -o hand/first
stage 2 "-flto=thin -fprofile-use=$PWD/hand/first -fcs-profile-generate=$PWD/hand/raw2"
train 2
llvm-profdata merge hand/raw2 hand/first -o hand/second
stage 3 "-flto=thin -fprofile-use=$PWD/hand/second"
"""


def shell(script):
    return ["sh", "-ec", script]


def time_loop(program, commands, prefix, runs):
    source = programs.write_project(program)
    inputs = [program.train] * commands
    edited = pathlib.Path(program.name, "edited")
    edited.mkdir(exist_ok=True)
    training = " ".join(f"TRAIN app [[{path}]]" for path in inputs)
    (edited / "CMakeLists.txt").write_text(
        (source / "CMakeLists.txt").read_text()
        + f"find_package(LLVMPGO REQUIRED)\nadd_pgo_target(app {training})\n"
    )
    words = shlex.join(map(str, inputs))
    by_hand, ours = measure.side_by_side(
        shell(SCRIPT.format(source=source, options=OPTIONS, inputs=words)),
        shell(
            f"rm -rf ours; cmake -S {edited} -B ours {OPTIONS} {prefix}"
            "; cmake --build ours"
        ),
        runs=runs,
    )
    (idle,) = measure.side_by_side(["cmake", "--build", "ours"])
    name = f"{program.name}, {commands} training run{'s' * (commands > 1)}"
    return [name, by_hand, ours, f"{ours.wall / by_hand.wall:.2f}", idle]


def time_configuring(targets, prefix):
    """Every library goes into the one program, so all are in its group."""
    source = pathlib.Path("large")
    source.mkdir(exist_ok=True)
    (source / "empty.c").write_text("int empty;\n")
    lines = ["cmake_minimum_required(VERSION 3.24)", "project(Large C)"]
    for index in range(1, targets):
        children = [f"t{i}" for i in (2 * index, 2 * index + 1) if i < targets]
        lines.append(f"add_library(t{index} STATIC empty.c)")
        lines.append(f"target_link_libraries(t{index} PRIVATE {' '.join(children)})")
    lines += ["add_executable(app empty.c)", "target_link_libraries(app t1)", "if(PGO)"]
    lines += ["find_package(LLVMPGO REQUIRED)", "add_pgo_target(app TRAIN app)"]
    (source / "CMakeLists.txt").write_text("\n".join([*lines, "endif()\n"]))
    configure = f"rm -rf large/b; cmake -S large -B large/b {OPTIONS} {prefix}"
    plain, ours = measure.side_by_side(
        shell(f"{configure} -DPGO=OFF"), shell(f"{configure} -DPGO=ON")
    )
    return [f"{targets} targets", plain, ours, f"{ours.wall / plain.wall:.2f}"]


def main():
    parser = measure.parser(__doc__)
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    with measure.workspace(args) as work:
        prefix = shlex.quote(f"-DCMAKE_PREFIX_PATH={args.prefix}") + " -DLLVM_PGO=ON"
        suite = {program.name: program for program in programs.load(work)}
        measure.print_table(
            ["Configuring", "Without", "With add_pgo_target", "Ratio"],
            [time_configuring(2000, prefix)],
        )
        measure.print_table(
            ["Whole loop", "Shell script", "add_pgo_target", "Ratio", "Next build"],
            [
                time_loop(suite[name], commands, prefix, args.runs)
                for name, commands in [("regex", 1), ("fmt", 4)]
            ],
        )


if __name__ == "__main__":
    main()
