"""What the loop costs beside the plain build and PGO by hand, from nothing and
after an edit; and what it adds to configuring a large project."""

import pathlib
import shlex
import shutil

import generated
import measure
import programs

OPTIONS = shlex.join(programs.CMAKE_OPTIONS)

TRAINING = "1000000"

# How to build the project "source" in "$d", with the flags "$flags".
PLAIN = {
    "CMake": f'cmake -S source -B $d {OPTIONS} "-DCMAKE_C_FLAGS=$flags"; ninja -C $d',
    "Make": 'cp -r source $d; make -C $d -j$(nproc) CC=clang "CFLAGS=-O3 $flags"',
}
LOOP = {
    "CMake": f"llvm-pgo build source -B ours --target=app -- app {TRAINING}",
    "Make": f"llvm-pgo build ours --make='make -j$(nproc)' -- app {TRAINING}",
}


def shell(script):
    return ["sh", "-ec", script]


def cpu(timing):
    return f"{timing.cpu:.3g} s ({min(timing.cpus):.3g}-{max(timing.cpus):.3g})"


def time_loop(system, runs):
    def build(directory, flags=""):
        return f"d={directory} flags={flags}; rm -rf $d; {PLAIN[system]}; "

    # This is instrumentation as clang's manual gives it.
    by_hand = (
        build("first", "-fprofile-generate=$PWD/first/raw")
        + f"first/app {TRAINING}; llvm-profdata merge first/raw -o profile; "
        + build("second", "-fprofile-use=$PWD/profile")
    )
    copy = "cp -r source ours; " if system == "Make" else ""
    plain, hand, ours = measure.side_by_side(
        shell(build("plain")),
        shell(by_hand),
        shell(f"rm -rf ours; {copy}{LOOP[system]}"),
        runs=runs,
    )
    ratios = [f"{timing.cpu / plain.cpu:.2f}" for timing in (hand, ours)]
    return [cpu(plain), cpu(hand), cpu(ours), *ratios]


def time_edit(system):
    """The edit changes a string in a hot file."""

    def edit(directory):
        return f"""sed -i 's/] = "/&x/' {directory}/f0.c; """

    if system == "Make":
        plain = edit("plain") + "make -C plain CC=clang"
        ours = edit("ours") + LOOP[system]
    else:
        plain, ours = (edit("source") + f"ninja -C {d}" for d in ("plain", "ours"))
    plain, ours = measure.side_by_side(shell(plain), shell(ours))
    return [cpu(plain), cpu(ours), f"{ours.cpu / plain.cpu:.2f}"]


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
    parser.add_argument("--files", type=int, nargs="+", default=[30, 200])
    args = parser.parse_args()
    with measure.workspace(args):
        prefix = shlex.quote(f"-DCMAKE_PREFIX_PATH={args.prefix}") + " -DLLVM_PGO=ON"
        loops, edits = [], []
        for files in args.files:
            shutil.rmtree("source", ignore_errors=True)
            generated.write("source", files)
            for system in PLAIN:
                name = f"{system}, {files} files"
                loops.append([name, *time_loop(system, args.runs)])
                edits.append([name, *time_edit(system)])
        measure.print_table(
            ["Whole loop", "Plain", "By hand", "Ours", "Hand / plain", "Ours / plain"],
            loops,
        )
        measure.print_table(["After an edit", "Plain", "Ours", "Ratio"], edits)
        measure.print_table(
            ["Configuring", "Without", "With add_pgo_target", "Ratio"],
            [time_configuring(2000, prefix)],
        )


if __name__ == "__main__":
    main()
