"""The llvm-pgo test suite: real compilers, linkers and programs."""

import os
import platform
import shutil
import sys

import lit.formats

source = config.llvm_pgo_source_dir
build = config.llvm_pgo_build_dir

config.name = "llvm-pgo"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".test", ".c", ".cpp", ".s"]
config.excludes = ["Inputs", "benchmarks", "fuzz"]
config.test_source_root = os.path.join(source, "test")
config.test_exec_root = os.path.join(build, "test")

# llvm-pgo is the one just built; clang, FileCheck and the peers are LLVM 22's.
config.environment["PATH"] = os.pathsep.join(
    [os.path.join(build, "bin"), config.llvm_tools_dir, os.environ["PATH"]]
)
config.environment["HOME"] = os.environ.get("HOME", build)

config.substitutions += [
    ("%unit-tests", os.path.join(build, "test", "unit", "LLVMPGOUnitTests")),
    ("%python", sys.executable),
    ("%checkout", source),
    ("%build-tree", build),
]

config.available_features.add(platform.machine())
