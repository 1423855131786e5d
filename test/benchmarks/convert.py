#!/usr/bin/env python3
"""Times llvm-pgo convert beside llvm-profgen, and compares their profiles.

The program is Duktape, recorded by llvm-pgo record. The large binary holds 64
renamed copies of it, of which 8 run: 30 MB of code, and
over 100 MB of debug information. With perf 6.1, llvm-profgen discards the
stacks of a perf.data, so there its context-sensitive profile is only timed, and
ours is compared with the one that it makes from text.
"""

import filecmp
import hashlib
import pathlib
import re
import struct
import subprocess
import time

import measure
import programs
from measure import run

MB = 1_000_000
COPIES, RUNNING = 64, 8
FLAGS = ["-O2", "-g", "-fno-omit-frame-pointer", "-mno-omit-leaf-frame-pointer"]
BUILDS = {
    "lines": "-fdebug-info-for-profiling",
    "probes": "-fpseudo-probe-for-profiling",
}
# The kind of profile, its build, and whether its recording has stacks.
KINDS = [
    ("line", "lines", False),
    ("probe", "probes", False),
    ("context", "probes", True),
]
SAMPLE, CALLCHAIN = 9, 1 << 5


def renamed_copies(path, count):
    """Copies an object, with duk_ changed in its names and in their GUIDs."""
    original = pathlib.Path(path).read_bytes()

    def guid(name):
        return hashlib.md5(name).digest()[:8]

    # A probe descriptor is a GUID, a checksum, a name's length (ULEB) and the name.
    names = set()
    for at in (found.start() for found in re.finditer(rb"_ZL|duk_", original)):
        low, high = original[at - 2:at]
        for width, length in ((1, high), (2, (low & 127) + 128 * high)):
            name = original[at:at + length]
            if original.startswith(guid(name), at - width - 16):
                names.add(name)
    places = [
        (name, found.start())
        for name in names
        for found in re.finditer(re.escape(guid(name)), original)
    ]
    for index in range(count):
        prefix = b"d%02d_" % index
        copy = bytearray(original.replace(b"duk_", prefix))
        for name, at in places:
            copy[at:at + 8] = guid(name.replace(b"duk_", prefix))
        yield copy


def build(program, name):
    """Builds `name` and `name`-large."""
    flags = [*FLAGS, BUILDS[name], *program.flags]
    main, engine = program.sources
    link = ["-fuse-ld=lld", "-Wl,--build-id", *program.libraries]
    run("clang", *flags, "-c", engine, "-o", "engine.o")
    run("clang", *flags, main, "engine.o", *link, "-o", name)

    run("clang", *flags, "-c", main, "-Dmain=duk_main", "-o", "main.o")
    run("ld.lld", "-r", "main.o", "engine.o", "-o", "both.o")
    objects = [pathlib.Path(f"copy{index}.o") for index in range(COPIES)]
    for path, copy in zip(objects, renamed_copies("both.o", COPIES)):
        path.write_bytes(copy)
    mains = [f"d{index:02}_main" for index in range(0, COPIES, COPIES // RUNNING)]
    pathlib.Path("all.c").write_text(
        "".join(f"int {main}(int, char **);\n" for main in mains)
        + "int main(int argc, char **argv) {\n"
        + "".join(f"  {main}(argc, argv);\n" for main in mains)
        + "}\n"
    )
    run("clang", *flags, "all.c", *objects, *link, "-o", f"{name}-large")
    for path in objects:
        path.unlink()


def records(data):
    """Yields (record, its stack, its branches); the two are None but in samples."""
    at, size = struct.unpack_from("<2Q", data, 40)
    end = at + size
    while at < end:
        kind, _, size = struct.unpack_from("<IHH", data, at)
        record, at = data[at:at + size], at + size
        if kind != SAMPLE:
            yield record, None, None
            continue
        # The header, IP, IDs and time come first, and then the user's marker.
        words = memoryview(record).cast("Q")
        yield record, words[6:5 + words[4]], words[6 + words[4]:]


def write_data(source, target, size, stacks):
    """Keeps about `size` bytes of a recording, thinned evenly, stacks or not."""
    data = source.read_bytes()
    attributes, _, start = struct.unpack_from("<3Q", data, 24)
    head, kept = bytearray(data[:start]), []
    for record, stack, branches in records(data):
        if stack is not None and not stacks:
            body = record[8:32] + struct.pack("<Q", len(branches) // 3) + branches
            record = record[:6] + struct.pack("<H", 8 + len(body)) + body
        kept.append((record, stack is not None))
    share = size / sum(len(record) for record, _ in kept)
    assert share <= 1, f"{source} is too small"
    body = b"".join(
        record
        for index, (record, is_sample) in enumerate(kept)
        if not is_sample or int(index * share) != int((index + 1) * share)
    )
    if not stacks:
        head[attributes + 24] &= ~CALLCHAIN
    struct.pack_into("<Q", head, 48, len(body))
    head[72:104] = bytes(32)
    target.write_bytes(head + body)


def write_text(source, target, stacks):
    script = ["perf", "script", "-i", source, "--show-mmap-events", "-F"]
    with target.open("w") as out:
        if not stacks:
            subprocess.run([*script, "ip,brstack"], stdout=out, check=True)
            return
        # perf 6.1 would print the stacks as file offsets.
        out.writelines(re.findall("PERF_RECORD.*\n", run(*script, "pid")))
        for _, stack, branches in records(source.read_bytes()):
            if stack is not None:
                ends = list(branches)
                del ends[2::3]
                out.write("\n" + "\t%16x\n" * len(stack) % tuple(stack))
                out.write(" 0x%x/0x%x/-/-/-/0/ " * (len(ends) // 2) % tuple(ends))
                out.write("\n")


def record(binary, script, size):
    """Records at least `size` bytes, repeating the script if need be."""
    path, longer, repeats = pathlib.Path("whole.data"), pathlib.Path("longer.js"), 1
    while True:
        longer.write_text(script.read_text() * repeats)
        run("llvm-pgo", "record", "-b", "-F", "max", "-o", path, "--", binary, longer)
        if path.stat().st_size >= size:
            return path
        repeats = int(repeats * size / path.stat().st_size) + 1


def prepare(work):
    program = programs.load(work)[0]
    for name in BUILDS:
        if (work / f"{name}.done").exists():
            continue
        build(program, name)
        for binary, script, sizes in (
            (name, program.evaluate, (4, 40, 400)),
            (f"{name}-large", program.train, (100,)),
        ):
            whole = record(work / binary, script, 1.25 * sizes[-1] * MB)
            for kind, _, stacks in (k for k in KINDS if k[1] == name):
                for size in sizes:
                    data = work / f"{kind}-{size}.data"
                    write_data(whole, data, size * MB, stacks)
                    if size == 400 or stacks and size != 40:
                        write_text(data, data.with_suffix(".txt"), stacks)
            whole.unlink()
        (work / f"{name}.done").touch()


def command(tool, binary, recording, output, *more):
    source = "--perfdata" if recording.endswith(".data") else "--perfscript"
    words = ["llvm-pgo", "convert"] if tool == "ours" else ["llvm-profgen"]
    files = [f"--binary={binary}", f"{source}={recording}", f"--output={output}"]
    return [*words, *files, "--format=text", *more]


def time_once(words):
    """For a command that takes many seconds, on files that have just been read."""
    start = time.perf_counter()
    run("/usr/bin/time", "-f%M", "-o", "peak", *words)
    wall = time.perf_counter() - start
    return measure.Timing([wall], peak_mb=int(pathlib.Path("peak").read_text()) / 1024)


def compare(kind, binary, recording, is_small):
    """One row: both tools on one input."""
    ours = command("ours", binary, recording, "ours.prof")
    peer = command("peer", binary, recording, "peer.prof")
    if is_small:
        ours, peer = measure.side_by_side(ours, peer, runs=3)
    else:
        (ours,), peer = measure.side_by_side(ours, runs=3), time_once(peer)
    if kind == "context" and recording.endswith(".data"):
        text = recording.replace(".data", ".txt")
        run(*command("peer", binary, text, "peer.prof"))
    run(*command("ours", binary, recording, "serial.prof", "-j1"))
    same = all(filecmp.cmp("ours.prof", p, False) for p in ("peer.prof", "serial.prof"))
    filecmp.clear_cache()
    return [
        f"{ours.wall:.3f} s",
        f"{peer.wall:.3f} s",
        f"{peer.wall / ours.wall:.1f}x",
        f"{ours.peak_mb:.0f} MB",
        f"{peer.peak_mb:.0f} MB",
        "identical" if same else "DIFFERENT",
    ]


def scaling(kind, binary):
    """One row: our time and memory for ten times the samples, got in two ways."""
    one, longer, many = measure.side_by_side(
        command("ours", binary, f"{kind}-40.data", "ours.prof"),
        command("ours", binary, f"{kind}-400.data", "ours.prof"),
        command("ours", binary, f"{kind}-40.data", "ours.prof")
        + [f"{kind}-40.data"] * 9,
        runs=3,
    )
    return [kind, *(f"{t.wall:.3f} s, {t.peak_mb:.0f} MB" for t in (one, longer, many))]


def main():
    args = measure.parser(__doc__).parse_args()
    with measure.workspace(args) as work:
        prepare(work)
        inputs = [
            ("4 MB perf.data", "", "4.data", True),
            ("400 MB perf.data", "", "400.data", False),
            ("the same as text", "", "400.txt", False),
            ("100 MB perf.data, large binary", "-large", "100.data", False),
        ]
        rows = [
            [kind, title, *compare(kind, name + suffix, f"{kind}-{recording}", small)]
            for kind, name, _ in KINDS
            for title, suffix, recording, small in inputs
        ]
        header = ["Profile", "Input", "llvm-pgo", "llvm-profgen", "Speed-up"]
        measure.print_table([*header, "Memory", "Its memory", "Profiles"], rows)
        measure.print_table(
            ["Profile", "40 MB", "400 MB", "ten files of 40 MB"],
            [scaling(kind, name) for kind, name, _ in KINDS],
        )
    if any(row[-1] != "identical" for row in rows):
        raise SystemExit("the profiles differ")


if __name__ == "__main__":
    main()
