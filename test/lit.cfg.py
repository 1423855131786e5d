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

# integration/setup installs the newest CMake. With --param newest-cmake, all
# tests use it.
newest_cmake = os.path.join(build, "newest-cmake", "bin")
if os.path.exists(os.path.join(newest_cmake, "cmake")):
    config.available_features.add("newest-cmake")
    if "newest-cmake" in lit_config.params:
        config.environment["PATH"] = os.pathsep.join(
            [newest_cmake, config.environment["PATH"]]
        )
elif "newest-cmake" in lit_config.params:
    lit_config.warning("only the system's CMake is installed")

config.substitutions += [
    ("%use-newest-cmake", f"export PATH={newest_cmake}:$PATH"),
    # Unpacks the test's files into a fresh directory, and goes there.
    ("%unpack", "rm -rf %t && split-file %s %t && cd %t"),
    # Configures the project here in b/. Later options override these.
    (
        "%configure",
        "cmake -S . -B b -G Ninja -DCMAKE_BUILD_TYPE=Release -DLLVM_PGO=ON"
        " -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++"
        " -DCMAKE_PREFIX_PATH=%build-tree --no-warn-unused-cli",
    ),
    # Builds b/, with all output on standard output.
    ("%make", "2>&1 cmake --build b"),
    # Prints every count of a profile.
    ("%counts", "llvm-pgo show --all-functions --counts --ic-targets"),
    # Whether an object was compiled with a profile, to machine code or bitcode.
    ("%has-profile", "grep -qF -e .text.hot -e .text.unlikely -e function_entry_count"),
    ("%unit-tests", os.path.join(build, "test", "unit", "LLVMPGOUnitTests")),
    ("%python", sys.executable),
    ("%checkout", source),
    ("%build-tree", build),
]

config.available_features.add(platform.machine())
if len(os.sched_getaffinity(0)) > 1:
    config.available_features.add("several-cores")
if shutil.which("gfortran"):
    config.available_features.add("gfortran")
if shutil.which("qemu-x86_64"):
    config.available_features.add("x86_64-emulator")
if shutil.which("qemu-aarch64") and shutil.which("aarch64-linux-gnu-gcc"):
    config.available_features.add("aarch64-emulator")
