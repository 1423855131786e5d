//===- LTOCache.cpp - Keeping ThinLTO's machine code between links --------===//

#include "Driver/LTOCache.h"
#include "Driver/Options.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace llvm::pgo;

/// The project has a cache of its own, or wants more from LTO than the code.
static bool rulesOutCache(StringRef Option) {
  return any_of(ArrayRef<StringRef>{"cache-dir", "split-dwarf", "dwo_dir",
                                    "save-", "remarks", "-Rpass", "stack-usage",
                                    "time-trace", "emit-asm", "obj-path"},
                [&](StringRef Sign) { return Option.contains(Sign); });
}

Expected<Outcome> pgo::runWithLTOCache(const Plan &P,
                                       const BuildCommand &Command) {
  // Not every option is in the linker's key, so each set has its own directory.
  std::string Options;
  bool IsLLD = false;
  for (const LinkWord &Word : LinkOptions(Command.Args).Words) {
    StringRef Text = Word.Text;
    if (!Text.starts_with("-"))
      continue;
    if (rulesOutCache(Text.split('/').first))
      return Command.run();
    if (Text.starts_with("-fuse-ld=") || Text.starts_with("--ld-path="))
      IsLLD = Text.contains("lld");
    if (!Text.starts_with("-l") && !Text.contains('/'))
      Options += Text;
  }
  std::string Directory = pathIn(P.ltoCache(), utohexstr(xxh3_64bits(Options)));
  if (Error E = makeDirectory(Directory))
    return E;

  // The default linker may be lld too.
  for (bool AsForLLD : {IsLLD, !IsLLD}) {
    BuildCommand Caching = Command;
    std::string Option =
        AsForLLD ? "--thinlto-cache-dir=" : "-plugin-opt=cache-dir=";
    // A GNU linker gives it to the plug-in that it has loaded last.
    Caching.Args.insert(find(Caching.Args, "-Xlinker"),
                        {"-Xlinker", Option + Directory});
    Expected<Outcome> Result = Caching.run();
    if (!Result || Result->Succeeded ||
        !StringRef(Result->Messages).contains("cache-dir"))
      return Result;
  }
  return Command.run();
}
