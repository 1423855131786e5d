"""Builds one source file plainly, and with all its code hot under each profile."""

import collections
import re
import shlex
import subprocess

import profiles
import snippets

MODES = {"counter": "instr", "line": "autofdo", "probe": "csspgo"}
# How the remarks of each pass start.
REWRITES = {
    "inline-recursion": ["one level"],
    "hot-switches": ["hottest cases", "hottest target", "switch made"],
    "mark-unpredictable": ["condition marked"],
    **snippets.REWRITES,
}
_EVERYTHING_HOT = [
    "-profile-summary-hot-count=0",
    "-profile-summary-cold-count=0",
    # LLVM would otherwise inline every call, and leave none to our passes.
    "-hot-callsite-threshold=50",
    "-sample-profile-hot-inline-threshold=50",
]


class Failure(Exception):
    """A command failed, or took too long."""


class Builder:
    """Makes and runs the builds of `source`, in the directory `work`."""

    def __init__(self, source, work, flags, lto="thin", timeout=300):
        self.source, self.work, self.lto, self.timeout = source, work, lto, timeout
        self.compiler = "clang" if source.suffix == ".c" else "clang++"
        self.flags = ["-O2", "-w", "-fuse-ld=lld", *flags]
        self._ir = None

    def run(self, *command):
        words = [str(word) for word in command]
        try:
            done = subprocess.run(
                words,
                cwd=self.work,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="latin-1",
                timeout=self.timeout,
            )
        except subprocess.TimeoutExpired:
            raise Failure(f"{words[0]} took too long") from None
        if done.returncode:
            errors = re.sub(r".*(remark:|included from) .*\n", "", done.stderr)[:2000]
            raise Failure(f"{words[0]} ended with {done.returncode}\n{errors}")
        return done

    def _compile(self, output, *flags):
        return self.run(self.compiler, self.source, *self.flags, *flags, "-o", output)

    def _flags(self, kind, stage, *options):
        command = ["llvm-pgo", "flags", f"--mode={MODES[kind]}", f"--stage={stage}"]
        command += [f"--lto={self.lto}", *options, "--", "clang"]
        return shlex.split(self.run(*command).stdout)

    def _probed_ir(self):
        if self._ir is None:
            flags = self._flags("probe", "generate", "--compile")
            self._ir = self._compile("-", *flags, "-S", "-emit-llvm").stdout
        return self._ir

    def _profile(self, kind, training, rng):
        name = f"{kind}.profile"
        if kind == "counter":
            self._compile("training", *self._flags(kind, "generate"))
            self.run("./training", *training)
            counts = self.work.glob("pgo-counts/*.counts")
            self.run("llvm-pgo", "merge", *counts, "-o", name)
        else:
            text = profiles.samples(self._probed_ir(), kind == "probe", rng)
            (self.work / name).write_text(text)
        return name

    def plain(self):
        """Builds ./plain."""
        self._compile("plain")

    def optimized(self, kind, training, rng):
        """Builds ./<kind>, and counts its remarks by pass and rewrite."""
        profile = self._profile(kind, training, rng)
        flags = self._flags(kind, "use", f"--profile={profile}")
        positions = profiles.unpredictable(self._probed_ir(), self.source, rng)
        marks = [f"-llvm-pgo-unpredictable={position}" for position in positions]
        for option in _EVERYTHING_HOT + snippets.OPTIONS + marks:
            flags += ["-mllvm", option]
        flags += ["-fverify-intermediate-code", "-fno-caret-diagnostics"]
        remarks = self._compile(kind, *flags, "-Rpass=" + "|".join(REWRITES)).stderr
        return collections.Counter(
            {
                (name, start): remarks.count(f"remark: {start} ")
                for name, starts in REWRITES.items()
                for start in starts
            }
        )
