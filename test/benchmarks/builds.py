"""Builds a program plainly, with PGO by hand or with the tool, and times it."""

import json
import pathlib
import resource
import shlex
import shutil
import subprocess

import programs
from measure import run


def _cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cached(output, build):
    """Builds a file unless that is done, and keeps the CPU time beside it."""
    cost = pathlib.Path(f"{output}.seconds")
    if not cost.exists():
        start = _cpu_seconds()
        build()
        cost.write_text(f"{_cpu_seconds() - start:.1f}")
    return output


def cost(output):
    """The CPU seconds that a cached file took to build."""
    return float(pathlib.Path(f"{output}.seconds").read_text())


def _link(program, sources, output, *flags):
    # The driver of C tells each file's language by its name.
    runtime = ["-lstdc++", "-lm"] if program.compiler == "clang++" else []
    words = [*program.flags, *sources, *flags, *program.libraries, *runtime]
    with open(f"{output}.messages", "w") as log:
        command = ["clang", "-O2", "-fuse-ld=lld", *map(str, words), "-o", output]
        if subprocess.run(command, stderr=log).returncode:
            raise SystemExit(pathlib.Path(log.name).read_text())


def compile_by_hand(program, output, *flags):
    if program.shared:
        library = f"{output}.so"
        options = "-shared", "-fPIC", f"-Wl,-soname,{library}"
        _link(program, program.shared, library, *options, *flags)
        flags += library, "-Wl,-rpath,$ORIGIN"
    _link(program, program.sources, output, *flags)


def plain(program, suffix="plain"):
    output = f"{program.name}.{suffix}"
    return cached(output, lambda: compile_by_hand(program, output))


def by_hand(program):
    """The steps of clang's manual."""
    output = f"{program.name}.hand"

    def build():
        raw, profile = f"{output}.raw", f"{output}.profdata"
        shutil.rmtree(raw, ignore_errors=True)
        compile_by_hand(program, output, f"-fprofile-generate={raw}")
        run(f"./{output}", program.train)
        run("llvm-profdata", "merge", raw, "-o", profile)
        compile_by_hand(program, output, f"-fprofile-use={profile}")

    return cached(output, build)


def with_tool(program, mode, *options, name=None):
    build = f"{program.name}/{name or mode}"
    if mode == "tune":
        benchmark = shlex.join(["app", str(program.search)])
        options += f"--benchmark={benchmark}", "-DLLVM_PGO_PAIRED=ON"
    words = ["llvm-pgo", "build", programs.write_project(program), "-B", build]
    words += [*programs.CMAKE_OPTIONS, *options, "--target=app", f"--mode={mode}"]
    return cached(f"{build}/app", lambda: run(*words, "--", "app", program.train))


def files(output):
    """A built program, and its shared library if it has one."""
    path = pathlib.Path(output)
    libraries = pathlib.Path(f"{output}.so"), path.parent / "libwork.so"
    return [path, *filter(pathlib.Path.exists, libraries)]


def messages(output):
    """What the compiler said when it built a program by hand."""
    logs = (pathlib.Path(f"{path}.messages") for path in files(output))
    return "".join(log.read_text(errors="replace") for log in logs)


def code_size(output):
    """The bytes of machine code in a built program and its library."""
    rows = map(str.split, run("llvm-size", "-A", *files(output)).splitlines())
    return sum(int(row[1]) for row in rows if row and row[0].startswith(".text"))


def compare(program, baseline, other, runs):
    if run(f"./{baseline}", program.evaluate) != run(f"./{other}", program.evaluate):
        raise SystemExit(f"{other} computes something else")
    options = shlex.split(f"--paired --json --runs={runs}")
    words = ["llvm-pgo", "compare", baseline, other, *options, "--", program.evaluate]
    return json.loads(run(*words))


def describe(result):
    return f"{result['speedup']:.3f} ± {result['high'] - result['speedup']:.3f}"
