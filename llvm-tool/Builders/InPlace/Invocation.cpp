//===- Invocation.cpp - What a compiler's command asks for ----------------===//

#include "Builders/InPlace/Invocation.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace llvm::pgo;

/// Whether the word after \p Option is its value.
static bool takesValue(StringRef Option) {
  static const Regex Options(
      "^-([oxDUIBLlTuze]|M[FTQJ]|X[a-z]+|i[a-z]+|include-pch|mllvm|target|"
      "-param|-sysroot|-serialize-diagnostics)$");
  return Options.match(Option);
}

/// Calls \p Visit with each input, and with each option and its value.
static void forEachArgument(ArrayRef<std::string> Args,
                            function_ref<void(ArrayRef<std::string>)> Visit) {
  while (!Args.empty()) {
    ArrayRef<std::string> Words = Args.take_front(1 + takesValue(Args[0]));
    Args = Args.drop_front(Words.size());
    Visit(Words);
  }
}

static bool isSource(StringRef Word) {
  return !Word.starts_with("-") &&
         is_contained({".c", ".cc", ".cp", ".cpp", ".cxx", ".c++"},
                      sys::path::extension(Word).lower());
}

static bool isForLinker(StringRef Word) {
  static const Regex Options(
      "^-([lLT].*|[suze]|Wl,.*|Xlinker|shared.*|static.*|(no-)?pie|rdynamic|"
      "fuse-ld=.*|-ld-path=.*|nostartfiles|nostdlib|nodefaultlibs)$");
  return Options.match(Word);
}

static bool namesDependencies(StringRef Word) {
  return Word.starts_with("-M") || Word.starts_with("-Wp,-M");
}

/// Whether the command tries the compiler out, or stops before machine code.
static bool makesNoCode(ArrayRef<std::string> Words) {
  static const Regex Options(
      "^(-([ESM]|MM|###|fsyntax-only|emit-llvm|-analyze|-precompile|-?print-.*|"
      "-version|-help|dump.*)?|/dev/.*|(.*/)?conftest\\..*)$");
  return Options.match(Words[0]) ||
         (Words[0] == "-o" && Options.match(Words.back())) ||
         (Words[0] == "-x" &&
          !is_contained({"c", "c++", "none"}, Words.back()));
}

BuildCommand pgo::withoutSideOutputs(BuildCommand Command) {
  static const Regex Writes("^--?(Map|dependency-file|save-temps|"
                            "serialize-diagnostics)(=.*)?$");
  std::vector<std::string> Kept;
  bool IsValue = false;
  auto KeepsForLinker = [&](StringRef Word) {
    if (std::exchange(IsValue, false))
      return false;
    IsValue = Writes.match(Word) && !Word.contains('=');
    return !Writes.match(Word);
  };
  forEachArgument(Command.Args, [&](ArrayRef<std::string> Words) {
    StringRef First = Words[0];
    if (First.consume_front("-Wl,")) {
      SmallVector<StringRef> Parts;
      copy_if(split(First, ','), std::back_inserter(Parts), KeepsForLinker);
      if (!Parts.empty())
        Kept.push_back("-Wl," + join(Parts, ","));
    } else if (First == "-Xlinker"
                   ? KeepsForLinker(Words.back())
                   : !namesDependencies(First) && !Writes.match(First)) {
      append_range(Kept, Words);
    }
  });
  Command.Args = std::move(Kept);
  return Command;
}

static BuildCommand compileOf(BuildCommand Options, const std::string &Object,
                              const std::string &Source) {
  append_values(Options.Args, "-c", "-o", Object);
  Options.MarkerPosition = Options.Args.size();
  Options.Args.push_back(Source);
  return Options;
}

/// The options with which a command that links into \p Output compiles.
static BuildCommand compilingPart(const BuildCommand &Command,
                                  const std::string &Output) {
  BuildCommand Result = Command;
  Result.Args = {"-Qunused-arguments"};
  auto Has = [&](StringRef Prefix) {
    return any_of(Command.Args,
                  [&](StringRef Arg) { return Arg.starts_with(Prefix); });
  };
  forEachArgument(Command.Args, [&](ArrayRef<std::string> Words) {
    if (StringRef(Words[0]).starts_with("-") && !isForLinker(Words[0]))
      append_range(Result.Args, Words);
  });
  // A depfile is named after the program, and is about it.
  if (Has("-MD") || Has("-MMD")) {
    SmallString<128> Depfile(Output);
    sys::path::replace_extension(Depfile, ".d");
    if (!Has("-MF"))
      append_values(Result.Args, "-MF", std::string(Depfile));
    if (!Has("-MT") && !Has("-MQ"))
      append_values(Result.Args, "-MQ", Output);
  }
  return Result;
}

Invocation::Invocation(BuildCommand Command, StringRef Scratch) {
  std::string Output;
  std::vector<std::string> Rest, Sources;
  bool Stops = false, IsOther = false, NamesLanguage = false;
  size_t Inputs = 0;
  forEachArgument(Command.Args, [&](ArrayRef<std::string> Words) {
    StringRef First = Words[0];
    IsOther |= makesNoCode(Words);
    NamesLanguage |= First.starts_with("-x");
    if (First == "-c") {
      Stops = true;
    } else if (First.consume_front("-o")) {
      Output = First.empty() ? Words.back() : First;
    } else {
      Inputs += !First.starts_with("-");
      if (isSource(First) || (NamesLanguage && !First.starts_with("-")))
        Sources.push_back(Words[0]);
      append_range(Rest, Words);
    }
  });
  if (IsOther || !Inputs || (NamesLanguage && !Stops) ||
      (Stops && (Sources.size() != Inputs || (Inputs > 1 && !Output.empty()))))
    return;
  Command.Args = std::move(Rest);

  if (Stops) {
    Kind = Compile;
    BuildCommand Options = Command;
    Options.Args.clear();
    forEachArgument(Command.Args, [&](ArrayRef<std::string> Words) {
      if (StringRef(Words[0]).starts_with("-"))
        append_range(Options.Args, Words);
    });
    for (const std::string &Source : Sources)
      Compiles.push_back(compileOf(
          Options,
          Output.empty() ? (sys::path::stem(Source) + ".o").str() : Output,
          Source));
    return;
  }

  // Without -c, a header is still only precompiled.
  if (is_contained({".gch", ".pch"}, sys::path::extension(Output)))
    return;
  Kind = is_contained(Command.Args, "-r") ? Combine : Link;
  if (Output.empty())
    Output = "a.out";
  Last = Command;
  if (!Sources.empty()) {
    BuildCommand Options = compilingPart(Command, Output);
    Last.Args = {"-Qunused-arguments"};
    forEachArgument(Command.Args, [&](ArrayRef<std::string> Words) {
      if (isSource(Words[0])) {
        uint64_t Hash = xxh3_64bits(absolutePath(Output) + Words[0]);
        Last.Args.push_back(pathIn(Scratch, sys::path::stem(Words[0]) + "-" +
                                                utohexstr(Hash) + ".o"));
        Compiles.push_back(compileOf(Options, Last.Args.back(), Words[0]));
      } else if (!namesDependencies(Words[0])) {
        append_range(Last.Args, Words);
      }
    });
  }
  append_values(Last.Args, "-o", Output);
  Last.MarkerPosition = Last.Args.size();
}
