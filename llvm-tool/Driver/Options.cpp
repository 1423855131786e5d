//===- Options.cpp - What a project's own options allow -------------------===//

#include "Driver/Options.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace llvm::pgo;

// A table has its entries between spaces. An entry that ends in '*' is a
// prefix, and one that ends in '+' takes the next word as its value.

/// These act in the front end, or leave their mark on each function's IR.
static constexpr StringLiteral CompilerOptions =
    "-c -o+ -x+ -pipe -v -w -H -W* -R* -pedantic* -Qunused-arguments -std=* "
    "-ansi -stdlib=* -pthread -D+ -U+ -I+ -D* -U* -I* -include+ -imacros+ "
    "-isystem+ -iquote+ -idirafter+ -isysroot+ -isystem* -iquote* -idirafter* "
    "-nostdinc* -nostdlibinc -nobuiltininc -MD -MMD -MP -MF+ -MT+ -MQ+ "
    "-target+ --target=* --sysroot+ --sysroot=* --gcc-toolchain=* "
    "--gcc-install-dir=* -B+ -B* -no-canonical-prefixes -O* -g -g0 -g1 -g2 "
    "-g3 -ggdb* -gdwarf -gdwarf-4 -gdwarf-5 -gmlt "
    "-gline-tables-only -gcolumn-info -gno-column-info -m64 -march=* -mcpu=* "
    "-mtune=* -mfpmath=sse -mprefer-vector-width=* -mbranch-protection=* "
    "-momit-leaf-frame-pointer -mno-omit-leaf-frame-pointer -mno-red-zone "
    "-moutline-atomics -mno-outline-atomics -fno-builtin* -fbuiltin "
    "-funroll-loops -ftree-vectorize -fvectorize -fslp-vectorize "
    "-ffp-contract=off -ffp-contract=on -fexcess-precision=* -fno-fast-math";

/// The same, each after "-f" or "-fno-".
static constexpr StringLiteral CompilerFeatures =
    "PIC PIE pic pie plt common visibility* semantic-interposition "
    "function-sections data-sections omit-frame-pointer unwind-tables "
    "asynchronous-unwind-tables stack-protector* stack-clash-protection "
    "cf-protection* trivial-auto-var-init=* strict-flex-arrays=* "
    "zero-call-used-regs=* exceptions cxx-exceptions rtti threadsafe-statics "
    "use-cxa-atexit sized-deallocation aligned-new aligned-allocation "
    "coroutines char8_t permissive operator-names access-control "
    "elide-constructors template-* constexpr-* bracket-depth=* "
    "experimental-library ms-extensions declspec gnu89-inline gnu-keywords "
    "dollars-in-identifiers signed-char unsigned-char short-enums "
    "strict-aliasing strict-overflow strict-enums wrapv trapv "
    "delete-null-pointer-checks merge-all-constants math-errno trapping-math "
    "inline-functions optimize-sibling-calls jump-tables ident openmp* "
    "lax-vector-conversions* input-charset=* exec-charset=* file-prefix-map=* "
    "macro-prefix-map=* debug-prefix-map=* debug-compilation-dir=* "
    "standalone-debug limit-debug-info color-diagnostics ansi-escape-codes "
    "diagnostics-* caret-diagnostics message-length=* error-limit=* "
    "macro-backtrace-limit=* pch-* module-file=* module-output* "
    "prebuilt-module-path=* tls-model=* strict-vtable-pointers "
    "assume-sane-operator-new";

/// These begin like entries of CompilerOptions, but act later.
static constexpr StringLiteral CodeGeneratorOptions =
    "-Wa,* -Wframe-larger-than* -Wlarger-than* -Ofast";

/// After -Xclang: how CMake gives a precompiled header.
static constexpr StringLiteral FrontEndOptions =
    "-include-pch -include -fno-pch-timestamp /*";

/// Besides those above, what the compiler takes when it links.
static constexpr StringLiteral LinkDriverOptions =
    "-l+ -L+ -u+ -z+ -l* -L* -shared -static -static-pie -static-lib* -pie "
    "-no-pie -rdynamic -s -fuse-ld=* --ld-path=* -nostdlib* -nodefaultlibs "
    "-nostartfiles -rtlib=* --rtlib=* -unwindlib=* --unwindlib=* -gz -gz=*";

/// Each stands for the form with two dashes too.
static constexpr StringLiteral LinkerOptions =
    "-l+ -L+ -u+ -z+ -e+ -l* -L* -z* -O* -s -S -x -E -R+ -rpath+ -rpath=* "
    "-rpath-link+ -rpath-link=* -soname+ -soname=* -h+ -entry=* -undefined=* "
    "-version-script+ -version-script=* -dynamic-list+ -dynamic-list=* "
    "-export-dynamic* -no-export-dynamic -dynamic-linker+ -dynamic-linker=* "
    "-as-needed -no-as-needed -whole-archive -no-whole-archive -start-group "
    "-end-group -( -) -push-state -pop-state -Bstatic -Bdynamic -Bsymbolic "
    "-Bsymbolic-functions -gc-sections -no-gc-sections -icf=* -no-undefined* "
    "-undefined-version -allow-shlib-undefined -no-allow-shlib-undefined "
    "-fatal-warnings -no-fatal-warnings -warn-* -no-warn-* -build-id* "
    "-hash-style=* -enable-new-dtags -disable-new-dtags -sort-common "
    "-eh-frame-hdr -strip-all -strip-debug -discard-* -emit-relocs -q -relax "
    "-compress-debug-sections=* -gdb-index -pack-dyn-relocs=* -threads* "
    "-color-diagnostics* -dependency-file=* -thinlto-* -lto-O* "
    "-shuffle-sections=*";

static constexpr StringLiteral X86Features[] = {
#define X86_FEATURE(ENUM, NAME) NAME,
#include "llvm/TargetParser/X86TargetParser.def"
};

/// How many words the option that starts with \p Word has; 0 if it is not in
/// \p Table.
static unsigned lookUp(StringRef Table, StringRef Word) {
  for (StringRef Entry : split(Table, ' ')) {
    if (Entry.consume_back("*") ? Word.starts_with(Entry) : Word == Entry)
      return 1;
    if (Entry.consume_back("+") && Word == Entry)
      return 2;
  }
  return 0;
}

static unsigned lookUpCompilerOption(ArrayRef<std::string> Args) {
  StringRef Word = Args.front(), Name = Word;
  // LLVM marks its objects so anyway.
  if (Word != "-Wa,--noexecstack" && lookUp(CodeGeneratorOptions, Word))
    return 0;
  if (Word == "-Xclang")
    return Args.size() > 1 && lookUp(FrontEndOptions, Args[1]) ? 2 : 0;
  if (unsigned Size = lookUp(CompilerOptions, Word))
    return Size;
  if (Name.consume_front("-fno-") || Name.consume_front("-f"))
    return lookUp(CompilerFeatures, Name);
  return (Name.consume_front("-mno-") || Name.consume_front("-m")) &&
         is_contained(X86Features, Name);
}

/// The last of the compiler's own \p Args that is in \p Table, or "".
static StringRef findLast(ArrayRef<std::string> Args, StringRef Table) {
  for (size_t I = Args.size(); I--;)
    if (lookUp(Table, Args[I]) && (!I || !lookUp("-X* -mllvm", Args[I - 1])))
      return Args[I];
  return "";
}

StringRef pgo::optionToLeaveAlone(ArrayRef<std::string> Args) {
  return findLast(Args, "-fprofile-instr-generate* -fprofile-generate* "
                        "-fcs-profile-generate* -fprofile-instr-use* "
                        "-fprofile-use* -fprofile-sample-use* -fauto-profile* "
                        "-fprofile-arcs -coverage --coverage -S -E -emit-llvm "
                        "-fsyntax-only -m16 -m32 -mx32");
}

bool pgo::hasOwnLTO(ArrayRef<std::string> Args) {
  return findLast(Args, "-flto -flto=* -fno-lto").starts_with("-flto");
}

bool pgo::hasDebugInfo(ArrayRef<std::string> Args) {
  return !is_contained(
      {"", "-g0", "-ggdb0"},
      findLast(
          Args,
          "-g -g0 -g1 -g2 -g3 -ggdb* -gdwarf* -glldb -gfull -gmlt -gline-*"));
}

std::string pgo::compileOptionAgainstLTO(ArrayRef<std::string> Args) {
  // The link would optimize such a file more than it asks for.
  StringRef Level = findLast(Args, "-O*");
  if (is_contained({"", "-O", "-O0", "-O1", "-Og"}, Level))
    return Level.empty() ? "-O0" : Level.str();
  while (!Args.empty()) {
    size_t Size = StringRef(Args.front()).starts_with("-")
                      ? lookUpCompilerOption(Args)
                      : 1;
    if (!Size)
      return Args.front();
    Args = Args.drop_front(std::min(Size, Args.size()));
  }
  return "";
}

bool pgo::isSelfContained(ArrayRef<std::string> Args) {
  // The compiler looks for a precompiled form of what -include names.
  static constexpr StringLiteral Others =
      "-Xclang -include -fpch-* -fmodule* -fprebuilt-module-path=* -fopenmp* "
      "-ffile-prefix-map=* -fmacro-prefix-map=* -fdebug-prefix-map=* "
      "-fdebug-compilation-dir=* -MMD -Wp,* -B* -v -H @*";
  return is_contained(Args, "-MD") && compileOptionAgainstLTO(Args).empty() &&
         findLast(Args, Others).empty();
}

std::string pgo::optionsThatShapeCode(ArrayRef<std::string> Args) {
  return join(make_filter_range(
                  Args,
                  [](StringRef Arg) {
                    return lookUp("-O* -f* -m* -std=*", Arg) &&
                           !lookUp("-fdiagnostics-* -fcolor-* -frandom-seed=*",
                                   Arg) &&
                           !Arg.contains('/');
                  }),
              " ");
}

static StringRef withOneDash(StringRef Option) {
  return Option.drop_front(Option.starts_with("--"));
}

bool LinkWord::is(StringRef Option) const {
  return withOneDash(Text) == Option;
}

LinkOptions::LinkOptions(ArrayRef<std::string> Args) {
  bool IsLinkerValue = false;
  auto AddForLinker = [&](StringRef Word) {
    LinkWord &Added = Words.emplace_back(LinkWord{Word.str(), true});
    if (std::exchange(IsLinkerValue, false))
      return;
    Added.IsInput = !Word.starts_with("-") && !Word.starts_with("@");
    unsigned Size = lookUp(LinkerOptions, withOneDash(Word));
    IsLinkerValue = Size == 2;
    if (!Size && !Added.IsInput && AgainstLTO.empty())
      AgainstLTO = Word;
  };
  while (!Args.empty()) {
    StringRef Word = Args.front();
    size_t Size = 1;
    if (Word.consume_front("-Wl,")) {
      for_each(split(Word, ','), AddForLinker);
    } else if (Word == "-Xlinker" && Args.size() > 1) {
      AddForLinker(Args[Size++]);
    } else if (!Word.starts_with("-")) {
      // The compiler keeps the order, so "-Wl,-rpath dir" works.
      Words.push_back(
          {Word.str(), false, !std::exchange(IsLinkerValue, false)});
    } else {
      Size =
          std::max(lookUp(LinkDriverOptions, Word), lookUpCompilerOption(Args));
      if (!Size && AgainstLTO.empty())
        AgainstLTO = Word;
      Size = std::clamp<size_t>(Size, 1, Args.size());
      for (const std::string &Part : Args.take_front(Size))
        Words.push_back({Part});
    }
    Args = Args.drop_front(Size);
  }
}

std::vector<std::string> LinkOptions::args() const {
  std::vector<std::string> Args;
  for (const LinkWord &Word : Words) {
    if (Word.IsForLinker && Word.Text.empty())
      continue;
    if (Word.IsForLinker)
      Args.emplace_back("-Xlinker");
    Args.push_back(Word.Text);
  }
  return Args;
}

bool LinkOptions::has(StringRef Option) const {
  return any_of(Words, [&](const LinkWord &Word) { return Word.is(Option); });
}
