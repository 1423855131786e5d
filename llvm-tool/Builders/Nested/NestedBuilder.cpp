//===- NestedBuilder.cpp - A CMake project, built again -------------------===//

#include "Builders/Nested/NestedBuilder.h"
#include "Builders/Nested/NestedTree.h"
#include "Support/Files.h"
#include "Support/Stamp.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

Expected<std::unique_ptr<NestedBuilder>> NestedBuilder::open(StringRef Path) {
  auto Result = std::make_unique<NestedBuilder>();
  if (Error E = Manifest::read(Path).moveInto(Result->Outer))
    return E;
  Result->group().Builds = Result.get();
  if (Error E = Result->group().choose())
    return E;
  return Result;
}

static constexpr StringLiteral SuccessSign = "step.succeeded";

Error NestedBuilder::watching(function_ref<Error()> Step) {
  TrustsWatch = sys::fs::exists(group().path(SuccessSign));
  noteFailure();
  if (Error E = Step())
    return E;
  return writeFileIfChanged(group().path(SuccessSign), "");
}

void NestedBuilder::noteFailure() {
  std::ignore = sys::fs::remove(group().path(SuccessSign));
}

Expected<Product> NestedBuilder::build(Stage Step, StringRef Directory) {
  if (Error E = NestedTree(Outer, Step, Directory).build(TrustsWatch))
    return E;
  return built(Directory);
}

Expected<Product> NestedBuilder::built(StringRef Directory) {
  Expected<Manifest> Nested = Manifest::read(pathIn(Directory, "manifest"));
  if (!Nested)
    return Nested.takeError();
  Nested->adoptWorkloads(Mirror::prefixIn(Directory), Outer.Declared);
  return std::move(Nested->Built);
}

std::string NestedBuilder::description() const {
  std::string Text = Outer.Settings;
  for (const std::string &File : Outer.CMake.TestLists)
    Text += hashFile(File);
  return Text;
}

std::vector<std::string> NestedBuilder::roots(StringRef Directory) const {
  const Group &G = Outer.Declared;
  if (Directory == G.Directory)
    return {G.SourceDir, G.BinaryDir};
  // A file gets the name that it has in the outer build, whether it is compiled
  // in the mirror or where it is.
  std::vector<std::string> Roots;
  for (const std::string &Prefix :
       {Mirror::prefixIn(Directory), std::string()}) {
    for (StringRef Above = G.SourceDir; Above.size() > 1;
         Above = sys::path::parent_path(Above))
      Roots.push_back(Prefix + Above.str());
    Roots.push_back(Prefix + G.BinaryDir);
  }
  Roots.push_back(Mirror::prefixIn(Directory));
  return Roots;
}

std::string NestedBuilder::retrainingCommand() const {
  const Group &G = Outer.Declared;
  std::string Command = quoteCommand(
      {"cmake", "--build", G.BinaryDir, "--target", G.Name + "-pgo-train"});
  if (StringRef(Outer.CMake.Generator).contains("Multi-Config"))
    Command += " --config " + Outer.CMake.Config;
  return Command;
}
