"""What the benchmarks share: timing commands side by side, and tables."""

import argparse
import contextlib
import dataclasses
import os
import pathlib
import statistics
import subprocess
import tempfile
import time

CHECKOUT = pathlib.Path(__file__).resolve().parents[2]
LLVM_BIN = pathlib.Path("/usr/lib/llvm-22/bin")


@dataclasses.dataclass
class Timing:
    walls: list = dataclasses.field(default_factory=list)
    cpus: list = dataclasses.field(default_factory=list)
    peak_mb: float = 0.0

    @property
    def wall(self):
        return statistics.median(self.walls)

    @property
    def cpu(self):
        return statistics.median(self.cpus)

    def __str__(self):
        """The median wall time, and its range."""
        return f"{self.wall:.3g} s ({min(self.walls):.3g}-{max(self.walls):.3g})"


def parser(description):
    """The options of every benchmark; add its own, then use workspace()."""
    result = argparse.ArgumentParser(description=description)
    result.add_argument(
        "--prefix",
        type=pathlib.Path,
        default=CHECKOUT / "build",
        help="an installation or build tree of llvm-pgo",
    )
    result.add_argument(
        "--work", type=pathlib.Path, help="keep inputs here, and reuse them"
    )
    return result


@contextlib.contextmanager
def workspace(args):
    """Works in a scratch directory, with llvm-pgo and LLVM 22 on PATH."""
    args.prefix = args.prefix.resolve()
    os.environ["PATH"] = f"{args.prefix / 'bin'}:{LLVM_BIN}:{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as scratch:
        work = (args.work or pathlib.Path(scratch)).resolve()
        work.mkdir(parents=True, exist_ok=True)
        os.chdir(work)
        yield work


def run(*command, **options):
    """Runs a command and returns its output; on failure, shows it and exits."""
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, **options)
    if done.returncode:
        raise SystemExit(f"{' '.join(words)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def _time_once(words, timing):
    quiet = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_WRONLY, 0) for fd in (1, 2)]
    start = time.perf_counter()
    child = os.posix_spawnp(words[0], words, os.environ, file_actions=quiet)
    _, status, usage = os.wait4(child, 0)
    if status:
        raise SystemExit(f"{' '.join(words)} failed")
    timing.walls.append(time.perf_counter() - start)
    timing.cpus.append(usage.ru_utime + usage.ru_stime)


def side_by_side(*commands, runs=5):
    """Times the commands in turn, after a warm-up; one Timing for each."""
    commands = [[str(word) for word in command] for command in commands]
    timings = [Timing() for _ in commands]
    # A child of Python inherits its peak memory; a child of time does not.
    with tempfile.NamedTemporaryFile("r") as peak:
        for words, timing in zip(commands, timings):
            _time_once(["/usr/bin/time", "-f%M", "-o", peak.name, *words], Timing())
            timing.peak_mb = int(pathlib.Path(peak.name).read_text()) / 1024
    for _ in range(runs):
        for words, timing in zip(commands, timings):
            _time_once(words, timing)
    return timings


def print_table(header, rows):
    """Prints a Markdown table."""
    print("| " + " | ".join(header) + " |")
    print("|" + "---|" * len(header))
    for row in rows:
        print("| " + " | ".join(str(cell) for cell in row) + " |")
    print(flush=True)
