//===- Shims.cpp - Getting in front of a build's compilers ----------------===//

#include "Builders/InPlace/Shims.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Process.h"
#include "Support/Resources.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"
#include <map>

using namespace llvm;
using namespace llvm::pgo;

ToolKind pgo::kindOfTool(StringRef Program) {
  // A cross compiler is left alone.
  static const std::string Host =
      (Triple(sys::getProcessTriple()).getArchName() +
       "-([a-z]+-)?linux(-gnu)?-")
          .str();
  static const std::pair<Regex, ToolKind> Tools[] = {
      {Regex("^(" + Host + ")?(cc|gcc|clang|(c|g|clang)\\+\\+)(-[0-9.]+)?$"),
       ToolKind::Compiler},
      {Regex("^(s?ccache|distcc|icecc)$"), ToolKind::Launcher},
      {Regex("^(" + Host + ")?ld(\\.(bfd|gold|lld))?$"), ToolKind::Linker},
      {Regex("^(" + Host + "|llvm-)?objcopy(-[0-9]+)?$"), ToolKind::ObjCopy}};
  for (const auto &[Names, Kind] : Tools)
    if (Names.match(sys::path::filename(Program)))
      return Kind;
  return ToolKind::Unknown;
}

size_t pgo::countLaunchers(ArrayRef<std::string> Words) {
  size_t Count = 0;
  while (Count + 1 < Words.size() &&
         kindOfTool(Words[Count]) == ToolKind::Launcher)
    ++Count;
  return Count;
}

std::string pgo::shimDirectory(StringRef StateDirectory) {
  return pathIn(StateDirectory, "shims");
}

static SmallVector<std::string> pathWithoutShims(StringRef StateDirectory) {
  SmallVector<std::string> Directories;
  std::string Path = sys::Process::GetEnv("PATH").value_or("");
  for (StringRef Directory : split(Path, ':'))
    if (!sys::fs::equivalent(Directory, shimDirectory(StateDirectory)))
      Directories.emplace_back(Directory);
  return Directories;
}

Error pgo::writeShims(StringRef StateDirectory,
                      ArrayRef<std::string> Compilers) {
  std::string Directory = shimDirectory(StateDirectory);
  if (StringRef(Directory).contains(':'))
    return makeFileError(StateDirectory, "PATH cannot hold a path with a colon",
                         "give -B a directory without one");
  // A Makefile may name a compiler that this machine has not got.
  std::map<std::string, std::string> Programs;
  for (const char *Name : {"cc", "c++", "gcc", "g++", "clang", "clang++"})
    Programs[Name] = Name;
  for (const std::string &Searched : pathWithoutShims(StateDirectory)) {
    std::error_code EC;
    for (sys::fs::directory_iterator It(Searched, EC, /*FollowSymlinks=*/false),
         End;
         It != End && !EC; It.increment(EC)) {
      // Each name that we know has one of these, and most files have none.
      std::string Name = sys::path::filename(It->path()).str();
      if (any_of(
              ArrayRef<StringRef>{"cc", "++", "clang", "ld", "objcopy"},
              [&](StringRef Part) { return StringRef(Name).contains(Part); }) &&
          kindOfTool(Name) != ToolKind::Unknown)
        Programs[Name] = Name;
    }
  }
  for (const std::string &Compiler : Compilers)
    Programs[sys::path::filename(Compiler).str()] = Compiler;

  if (Error E = makeDirectory(Directory))
    return E;
  for (const std::string &Old : listFiles(Directory, ""))
    if (!Programs.count(sys::path::filename(Old).str()))
      std::ignore = sys::fs::remove(Old);
  for (const auto &[Name, Program] : Programs) {
    std::string Path = pathIn(Directory, Name);
    if (Error E = writeFileIfChanged(
            Path, "#!/bin/sh\nexec " +
                      quoteCommand({toolPath(), "shim", StateDirectory.str(),
                                    "--", Program}) +
                      " \"$@\"\n"))
      return E;
    if (auto EC = sys::fs::setPermissions(
            Path, sys::fs::owner_all | sys::fs::all_read | sys::fs::all_exe))
      return createFileError(Path, EC);
  }
  return Error::success();
}

void pgo::enterShims(StringRef StateDirectory) {
  std::string Path = shimDirectory(StateDirectory) + ":" +
                     join(pathWithoutShims(StateDirectory), ":");
  setenv("PATH", Path.c_str(), /*overwrite=*/1);
}

void pgo::leaveShims(StringRef StateDirectory) {
  setenv("PATH", join(pathWithoutShims(StateDirectory), ":").c_str(),
         /*overwrite=*/1);
}
