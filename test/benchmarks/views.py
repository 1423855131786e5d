"""Times graph against llvm-xray, gmon against gprof, and report."""

import os
import pathlib
import random
import re
import statistics
import sys

import measure
import programs
from measure import run

FUNCTIONS = {"small": 200, "large": 50_000}
BROWSE = measure.CHECKOUT / "test/Report/report/Inputs/browse.py"

# Runs in the page once it is drawn, and forces the layouts that a user would see.
OPEN_AND_SORT = """(() => {
  document.body.offsetHeight;
  const opened = performance.now();
  [...document.querySelectorAll("#hot .list th button")].pop().click();
  document.body.offsetHeight;
  return `${functions.length} ${opened} ${performance.now() - opened}`;
})()"""

SCRIPT = """
function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
for (var i = 0; i < %d; i++) {
  var words = JSON.parse(JSON.stringify({id: i, text: "a b c " + fib(5)})).text;
  words.split(" ").sort().join("-").replace(/[a-c]/g, "x");
}
"""


def make_traces():
    """Real traces of Duktape: one of about 10 M records, and a small one."""
    if pathlib.Path("large.xray").exists():
        return
    duktape = programs.load(pathlib.Path.cwd())[0]
    xray = ["-O1", "-fxray-instrument", "-fxray-instruction-threshold=1"]
    run("clang++", *xray, *duktape.flags, "-xc", *duktape.sources, "-o", "duktape")
    environment = os.environ | {
        "XRAY_OPTIONS": "patch_premain=true xray_mode=xray-basic",
        "XRAY_BASIC_OPTIONS": "func_duration_threshold_us=0 max_stack_depth=4096",
    }
    for name, rounds in ("small", 10), ("large", 5200):
        pathlib.Path("script.js").write_text(SCRIPT % rounds)
        run("./duktape", "script.js", env=environment)
        next(pathlib.Path().glob("xray-log.*")).rename(f"{name}.xray")


def make_program(name, functions):
    """Each function loops and calls up to three others; a few form cycles."""
    if pathlib.Path(f"{name}.profdata").exists():
        return
    rng = random.Random(1)
    lines = ["volatile int sink;"] + [f"void f{i}(int);" for i in range(functions)]
    for i in range(functions):
        calls = [f"if (go) f{j}(go);" for j in (2 * i + 1, 2 * i + 2) if j < functions]
        # Calls back up would make one huge cycle, on which gprof takes minutes.
        other = rng.randrange(i, functions) if i % 500 else i // 2
        calls.append(f"if (go) f{other}(0);")
        loop = f"for (int n = 0; n < {rng.randrange(4000)}; n++) sink = n;"
        lines += [f"void f{i}(int go) {{", loop, *calls, "}"]
    lines.append("int main(void) { for (int n = 0; n < 3; n++) f0(1); }")
    source, raw = pathlib.Path(f"{name}.c"), f"{name}.profraw"
    source.write_text("\n".join(lines))

    run("clang", "-pg", source, "-o", f"{name}-pg")
    arcs = {"GLIBC_TUNABLES": "glibc.gmon.maxarcs=1000000"}
    run(f"./{name}-pg", env=os.environ | arcs)
    os.rename("gmon.out", f"{name}.gmon")
    lines = ["-gline-tables-only", "-fdebug-info-for-profiling"]
    run("clang", "-fprofile-generate", *lines, source, "-o", f"{name}-instr")
    run(f"./{name}-instr", env=os.environ | {"LLVM_PROFILE_FILE": raw})
    run("llvm-profdata", "merge", raw, "-o", f"{name}.profdata")


def compare(name, ours, theirs, normalize, runs):
    if sorted(normalize(run(*ours))) != sorted(normalize(run(*theirs))):
        sys.exit(f"{name}: the outputs differ")
    mine, peer = measure.side_by_side(ours, theirs, runs=runs)
    speed = f"{peer.wall / mine.wall:.1f}x ({peer.cpu / mine.cpu:.1f}x in CPU time)"
    return [name, mine, peer, speed, f"{mine.peak_mb:.0f} MB", f"{peer.peak_mb:.0f} MB"]


def time_graph(trace, runs):
    flags = ["graph", trace, "-m", "duktape", "-d", "-e", "med", "-v", "99p"]
    name = f"graph -d -e med -v 99p, {os.path.getsize(trace) // 32 - 1:,} records"
    ours, theirs = ["llvm-pgo", *flags], ["llvm-xray", *flags]
    return compare(name, ours, theirs, str.splitlines, runs)


def gprof_rows(listing):
    """Without the numbers of entries and cycles, or the index that is made of them."""
    body = listing.split("Index by function name")[0]
    return re.sub(r" *\[\d+\]? *|cycle \d+", " ", body).splitlines()


def time_gmon(name, runs):
    files = f"{name}-pg", f"{name}.gmon"
    ours, theirs = ["llvm-pgo", "gmon", *files], ["gprof", "-b", *files]
    title = f"gmon, {FUNCTIONS[name]:,} functions"
    return compare(title, ours, theirs, gprof_rows, runs)


def time_report(name):
    binary = f"--training-binary={name}-instr"
    command = ["llvm-pgo", "report", f"{name}.profdata", binary]
    (writing,) = measure.side_by_side(command, runs=3)
    browse = [sys.executable, BROWSE, "report.html", OPEN_AND_SORT]
    visits = [run(*browse) for _ in range(3)]
    figures = zip(*(map(float, visit.split()) for visit in visits))
    count, opening, sorting = map(statistics.median, figures)
    return [
        f"{int(count):,}",
        writing,
        f"{os.path.getsize('report.html') / 1e6:.1f} MB",
        f"{opening / 1000:.2f} s",
        f"{sorting / 1000:.2f} s",
    ]


def main():
    with measure.workspace(measure.parser(__doc__).parse_args()):
        make_traces()
        for name, functions in FUNCTIONS.items():
            make_program(name, functions)
        measure.print_table(
            ["Work", "llvm-pgo", "Peer", "Speed-up", "Our memory", "Peer's memory"],
            [
                time_graph("small.xray", runs=9),
                time_graph("large.xray", runs=3),
                time_gmon("small", runs=9),
                time_gmon("large", runs=2),
            ],
        )
        measure.print_table(
            ["Functions in report", "Writing", "Size", "Opening", "Sorting by name"],
            [time_report(name) for name in FUNCTIONS],
        )


if __name__ == "__main__":
    main()
