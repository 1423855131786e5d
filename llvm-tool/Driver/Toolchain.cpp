//===- Toolchain.cpp - What a compiler and its linker can do --------------===//

#include "Driver/Toolchain.h"
#include "Support/Diagnostics.h"
#include "Support/Process.h"
#include "Support/Resources.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace llvm::pgo;

static constexpr StringLiteral GetClang =
    "install clang 19 to 22 (Debian: clang-22) and select it, for example with "
    "-DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22";

std::vector<std::string>
Toolchain::with(std::initializer_list<std::string> More) const {
  std::vector<std::string> Args = Command;
  append_range(Args, More);
  return Args;
}

Expected<std::string> Toolchain::findClang(StringRef Driver) {
  for (unsigned Version = NewestClang; Version >= OldestClang; --Version)
    if (auto Path =
            sys::findProgramByName(formatv("{0}-{1}", Driver, Version).str()))
      return *Path;
  if (auto Path = sys::findProgramByName(Driver))
    return *Path;
  return makeError("no " + Driver + " in PATH", GetClang);
}

Expected<unsigned> Toolchain::checkCompiler() const {
  StringMap<std::string> Macros;
  ProcessSpec Spec;
  Spec.Args = with({"-w", "-E", "-dM", "-x", "c++", "-std=c++11", "/dev/null"});
  Spec.OnLine = [&](StringRef Line) {
    if (Line.consume_front("#define "))
      Macros[Line.split(' ').first] = Line.split(' ').second;
  };
  if (Error E = runOrFail("the compiler", Spec, GetClang))
    return E;
  unsigned Version;
  if (!to_integer(Macros.lookup("__clang_major__"), Version))
    return makeFileError(Command[0], "not clang", GetClang);
  if (Version < OldestClang || Version > NewestClang)
    return makeFileError(
        Command[0], "clang " + Twine(Version) + " is not supported", GetClang);
  if (!Macros.contains("__linux__") || !Macros.contains("__LP64__") ||
      !(Macros.contains("__x86_64__") || Macros.contains("__AARCH64EL__")))
    return makeFileError(Command[0], "its target is not supported",
                         "build for x86-64 or AArch64 Linux");
  return Version;
}

Error Toolchain::checkLinker(LTOKind LTO, unsigned Version) const {
  SmallString<128> Output;
  if (auto EC = sys::fs::createTemporaryFile("llvm-pgo", "out", Output))
    return makeError("cannot create a temporary file: " + EC.message());
  FileRemover Remover(Output);
  FlagOptions Opts;
  Opts.Method = Mode::AutoFDO;
  Opts.Step = Stage::Generate;
  Opts.LTO = LTO;
  ProcessSpec Spec;
  Spec.Args = with({"-w", "-o", std::string(Output), "-x", "c++", "-std=c++11",
                    resourcePath("Probe.cpp")});
  append_range(Spec.Args, flagsFor(Opts).Link);
  if (LTO == LTOKind::Off)
    return runOrFail("linking a program", Spec,
                     "install a linker and the C library's development files "
                     "(Debian: binutils, libc6-dev)");
  return runOrFail(
      "the linker cannot do link-time optimization: a trial link", Spec,
      formatv("install lld {0} and link with -fuse-ld=lld (Debian: lld-{0}), "
              "or LLVM's plug-in for other linkers (Debian: "
              "llvm-{0}-linker-tools), or ask for LTO off",
              Version));
}

std::string Toolchain::pluginPath() {
  return resourcePath("libllvm-pgo-passes.so");
}

Expected<std::string> Toolchain::usablePlugin() const {
  Expected<unsigned> Version = checkCompiler();
  if (!Version)
    return Version.takeError();
  if (*Version != LLVM_VERSION_MAJOR)
    return "";
  std::string Plugin = pluginPath();
  ProcessSpec Spec;
  Spec.Args =
      with({"-w", "-O2", "-fpass-plugin=" + Plugin, "-x", "c++", "-std=c++11",
            "-S", "-emit-llvm", "-o", "-", resourcePath("Probe.cpp")});
  Expected<ProcessResult> Result = runProcess(Spec);
  if (!Result)
    return Result.takeError();
  return Result->succeeded() ? Plugin : "";
}
