//===- Product.cpp - What a builder has built -----------------------------===//

#include "Loop/Product.h"
#include "Driver/TrainingLink.h"
#include "Support/Diagnostics.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace llvm::pgo;

const Artifact *Product::findTarget(StringRef Name) const {
  auto It = find_if(Targets, [&](const Artifact &T) { return T.Name == Name; });
  return It == Targets.end() ? nullptr : &*It;
}

std::vector<std::string> Product::linkedFiles() const {
  std::vector<std::string> Files;
  for (const Artifact &T : Targets)
    if (T.isLinked() && sys::fs::exists(T.File))
      Files.push_back(T.File);
  if (Files.empty())
    copy_if(Runs.Programs, std::back_inserter(Files),
            [](StringRef File) { return !File.ends_with(".a"); });
  for (std::string &File : Files)
    File = unstripped(Directory, File);
  return Files;
}

void Product::announce(const Twine &Message) const {
  reportProgress(Name + ": " + Message);
}
