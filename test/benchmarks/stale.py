"""How much of csspgo's gain survives an edit of the source.

The edit is that of a release which adds tracing to Duktape: a quarter of its
functions and the bytecode interpreter begin with a new check, and one in twenty
of its private functions is renamed.
"""

import dataclasses
import re
import shlex

import builds
import measure
import programs
from measure import run

DEFINITION = re.compile(r"^DUK_(LOCAL|INTERNAL|EXTERNAL) .*?(\w+)\(.*\) \{$", re.M)
BUILDS = [
    "a profile of the edited source",
    "the profile from before the edit",
    "the same, without stale matching",
]


def edit(source):
    definitions = list(DEFINITION.finditer(source))
    traced = {match[2] for match in definitions[::4]}
    traced.add("duk__js_execute_bytecode_inner")
    private = [match[2] for match in definitions if match[1] == "LOCAL"]

    def trace(match):
        check = f'\n\tif (tracing)\n\t\tputs("{match[2]}");'
        return match[0] + (check if match[2] in traced else "")

    source = DEFINITION.sub(trace, source)
    source = re.sub(rf"\b({'|'.join(private[::20])})\b", r"\1_v2", source)
    return f"int puts(const char *);\nvolatile int tracing;\n{source}"


def flags(stage, *more):
    words = ["llvm-pgo", "flags", "--mode=csspgo", f"--stage={stage}", *more]
    words += ["--", "clang"]
    return shlex.split(run(*words))


def profile(program, name):
    builds.compile_by_hand(program, name, *flags("generate"))
    run("llvm-pgo", "record", "-F", "15000", "--", f"./{name}", program.train)
    output = f"{name}.prof"
    run("llvm-pgo", "convert", "--binary", name, "--perfdata=perf.data", "-o", output)
    return flags("use", "--profile", output)


def build(old, new):
    stale = profile(old, "old")
    unmatched = [re.sub(r"-salvage-.*", r"\g<0>=false", word) for word in stale]
    for index, words in enumerate([profile(new, "new"), stale, unmatched]):
        builds.compile_by_hand(new, f"build{index}", *words)
    builds.compile_by_hand(new, "plain")


def main():
    args = measure.parser(__doc__).parse_args()
    with measure.workspace(args) as work:
        old = programs.load(work)[0]
        edited = work / "duktape.c"
        edited.write_text(edit(old.sources[1].read_text()))
        new = dataclasses.replace(old, sources=[old.sources[0], edited])

        if not (work / "plain").exists():
            build(old, new)
        results = [builds.compare(new, "plain", f"build{i}", 16) for i in range(3)]

    fresh = results[0]["speedup"] - 1
    measure.print_table(
        ["Built with", "Speed-up over -O2", "Share of the gain"],
        [
            [name, builds.describe(result), f"{(result['speedup'] - 1) / fresh:.0%}"]
            for name, result in zip(BUILDS, results)
        ],
    )


if __name__ == "__main__":
    main()
