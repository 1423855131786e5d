#!/usr/bin/env python3
"""The overhead and the accuracy of `llvm-pgo record --source=bursts`."""

import bisect
import collections
import dataclasses
import itertools
import os
import pathlib
import re
import shutil
import statistics
import subprocess

import measure
import programs

RECORD = ["llvm-pgo", "record", "--source=bursts", "-q", "-o"]
WORD_COUNT = r"$n{lc $_}++ for /\w+/g; END { print scalar(sort keys %n) }"


@dataclasses.dataclass
class Workload:
    """A command that runs for a fraction of a second, and one whose input
    repeats the first's, so that the same exact counts serve for both."""

    name: str
    short: list
    long: list


def repeated(work, path, times):
    result = work / f"{path.name}.x{times}"
    result.write_bytes(path.read_bytes() * times)
    return result


def workloads(work):
    def build(name, *command):
        if not (work / name).exists():
            measure.run(*command, "-O2", "-o", name)
        return work / name

    result = []
    for p in programs.load(work):
        binary = build(p.name, p.compiler, *p.sources, *p.flags, *p.libraries)
        longer = repeated(work, p.evaluate, 24 if p.name == "regex" else 8)
        result.append(Workload(p.name, [binary, p.evaluate], [binary, longer]))

    text = programs.DUKTAPE / "duktape.c"
    for name, arguments in [("perl", ["-ne", WORD_COUNT]), ("gzip", ["-9c"])]:
        command = [os.path.realpath(shutil.which(name)), *arguments]
        longer = repeated(work, text, 10)
        result.append(Workload(name, [*command, text], [*command, longer]))

    phases = [build("phases", "clang", programs.HERE / "phases.c")]
    return [*result, Workload("phases", phases, phases)]


def run_pairs(command, recordings):
    """Runs the command plainly and recorded, at once on one core, so that both
    meet the same noise. The recorder's own CPU time counts as overhead."""
    cores = sorted(os.sched_getaffinity(0))[:2]
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]

    def start(core, *words):
        words = ["taskset", "-c", *map(str, (core, *words))]
        return os.posix_spawnp(words[0], words, os.environ, file_actions=quiet)

    def cpu_time(child):
        _, status, usage = os.wait4(child, 0)
        if status:
            raise SystemExit(f"{command} failed")
        return usage.ru_utime + usage.ru_stime

    for path in recordings:
        path.unlink(missing_ok=True)
    times, costs = [], []
    for first in range(0, len(recordings), len(cores)):
        pairs = [
            (start(core, *command), start(core, *RECORD, path, "--", *command))
            for core, path in zip(cores, recordings[first:])
        ]
        for plain, recorded in pairs:
            times.append(cpu_time(plain))
            costs.append(cpu_time(recorded) / times[-1] - 1)
    return [
        f"{statistics.median(times):.2f} s",
        f"{statistics.median(costs):.1%} ({min(costs):.1%} to {max(costs):.1%})",
    ]


class Binary:
    """An executable's instructions, and how often a command runs each."""

    def __init__(self, name, command):
        self.path = str(command[0])
        listing = measure.run(
            "llvm-objdump", "-d", "--no-show-raw-insn", "-j", ".text", self.path
        )
        self.text = {
            int(address, 16): text.split()
            for address, text in re.findall(r"^ +(\w+):\s+(.*)", listing, re.M)
        }
        self.addresses = sorted(self.text)
        offset, address = re.search(
            r"LOAD +(\w+) (\w+).* R E", measure.run("llvm-readelf", "-l", self.path)
        ).groups()
        self.offset_to_address = int(address, 16) - int(offset, 16)
        self.exact = self._count(pathlib.Path(f"{name}.callgrind"), command)

    def _count(self, cache, command):
        if not cache.exists():
            subprocess.run(
                ["valgrind", "-q", "--tool=callgrind", "--dump-instr=yes"]
                + ["--dump-line=no", "--compress-pos=no", "--compress-strings=no"]
                + ["--skip-plt=no", f"--callgrind-out-file={cache}", *command],
                stdout=subprocess.DEVNULL,
                check=True,
            )
        counts, ours, previous = collections.Counter(), False, ""
        for line in cache.read_text().splitlines():
            if line.startswith("ob="):
                ours = line[3:] == self.path
            # The line after "calls=" is the callee's inclusive cost.
            elif ours and line.startswith("0x") and not previous.startswith("calls="):
                address, count = line.split()
                counts[int(address, 16)] += int(count)
            previous = line
        return counts

    def direct_target(self, address):
        words = self.text[address]
        if re.match("j|call", words[0]) and words[1].startswith("0x"):
            return int(words[1], 16)
        return None

    def is_branch(self, address):
        words = self.text[address][:2]  # The first may be a prefix.
        return any(re.fullmatch(r"j\w+|callq|retq", word) for word in words)

    def blocks(self):
        """The indices of the instructions that start basic blocks."""
        targets = {self.direct_target(a) for a in self.addresses}
        return [
            index
            for index, (before, address) in enumerate(
                zip(self.addresses, self.addresses[1:]), 1
            )
            if address in targets or self.is_branch(before)
        ]

    def is_real(self, source, target):
        """Whether the instruction at source can branch to target."""
        if source not in self.text or not self.is_branch(source):
            return False
        if self.text[source][0] == "retq" and target in self.text:
            before = self.addresses[bisect.bisect_left(self.addresses, target) - 1]
            return "callq" in self.text[before]
        return self.direct_target(source) in (None, target)


def read_branches(binary, recording):
    """The edges and the ranges between them, at the binary's own addresses."""
    script = subprocess.Popen(
        ["perf", "script", "-i", recording, "--show-mmap-events", "-F", "brstack"],
        stdout=subprocess.PIPE,
        text=True,
    )
    bias, pairs = None, collections.Counter()
    for line in script.stdout:
        if "PERF_RECORD" not in line:
            entries = line.split()
            pairs.update(zip(entries[1:], entries))
        elif line.rstrip().endswith(binary.path):
            start, offset = re.search(r"\[(\w+)\(\w+\) @ (\w+)", line).groups()
            bias = int(start, 16) - int(offset, 16) - binary.offset_to_address
    if script.wait():
        raise SystemExit("perf script failed")

    edges, ranges = set(), collections.Counter()
    for pair, count in pairs.items():
        older, newer = ([int(a, 16) - bias for a in e.split("/")[:2]] for e in pair)
        edges.add(tuple(newer))
        ranges[older[1], newer[0]] += count
    low, high = binary.addresses[0], binary.addresses[-1]
    return [edge for edge in edges if low <= edge[0] <= high], ranges


def overlap(binary, recordings):
    """Checks each edge, and compares block weights with the exact ones."""
    ranges = collections.Counter()
    for recording in recordings:
        edges, more = read_branches(binary, recording)
        ranges += more
        for source, target in edges:
            if not binary.is_real(source, target):
                raise SystemExit(f"{binary.path}: no branch {source:#x} -> {target:#x}")

    steps = [0] * (len(binary.addresses) + 1)
    for (first, last), count in ranges.items():
        if first in binary.text and last in binary.text:
            steps[bisect.bisect_left(binary.addresses, first)] += count
            steps[bisect.bisect_right(binary.addresses, last)] -= count
    sampled = list(itertools.accumulate(steps))
    weights = [(sampled[i], binary.exact[binary.addresses[i]]) for i in binary.blocks()]
    ours, exact = map(sum, zip(*weights))
    return f"{sum(min(a / ours, b / exact) for a, b in weights):.1%}"


def main():
    parser = measure.parser(__doc__)
    parser.add_argument("--pairs", type=int, default=4)
    args = parser.parse_args()
    with measure.workspace(args) as work:
        recordings = [work / f"{index}.data" for index in range(args.pairs)]
        cases = workloads(work)
        rows = []
        for case in cases:
            binary = Binary(case.name, case.short)
            row = [case.name, *run_pairs(case.long, recordings)]
            row.append(overlap(binary, recordings))
            dense = [*RECORD, "dense.data", "-F", "2000", "--", *case.short]
            subprocess.run(dense, stdout=subprocess.DEVNULL, check=True)
            rows.append([*row, overlap(binary, ["dense.data"])])

        xz = ["xz", "-T4", "-1", "--block-size=1MiB", "-c"]
        for name, command in [
            ("xz, 4 threads", [*xz, repeated(work, work / "json.evaluate", 3)]),
            ("clang", ["clang++", "-O2", "-S", "-o-", programs.HERE / "regex.cpp"]),
            (f"{cases[0].name}, short run", cases[0].short),
        ]:
            rows.append([name, *run_pairs(command, recordings), "", ""])

        header = ["Program", "CPU time", "Overhead at the default rate"]
        header += [f"Block overlap, {args.pairs} such runs", "One short run, -F 2000"]
        measure.print_table(header, rows)


if __name__ == "__main__":
    main()
