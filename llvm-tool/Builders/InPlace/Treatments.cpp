//===- Treatments.cpp - What a plan wants of each step --------------------===//

#include "Builders/InPlace/Treatments.h"
#include "Driver/ObjectStore.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

Expected<Treatments> Treatments::read(StringRef StateDirectory,
                                      StringRef PlanDirectory) {
  Treatments Result(StateDirectory);
  if (Error E = Plan::read(PlanDirectory).moveInto(Result.P))
    return E;
  if (Error E = Settings::read(StateDirectory).moveInto(Result.Given))
    return E;
  Result.Sampled = Focus::read(StateDirectory);
  Result.Choices = readChoices(PlanDirectory);
  return Result;
}

StringRef Treatments::digest() {
  if (Digest.empty()) {
    std::string Text = P.Directory;
    for (const std::string &File : P.files())
      if (File != P.path("choices"))
        Text += hashFile(File);
    Digest = ObjectStore::keyOf(Text);
  }
  return Digest;
}

bool Treatments::isExcluded(const BuildStep &Compile) const {
  std::string Source = Compile.resolve(Compile.Command.source());
  return any_of(Given.Excluded, [&](StringRef Path) {
    return isWithin(realPath(Source), Path);
  });
}

std::string Treatments::ofCompile(const BuildStep &Step) {
  if (P.Step == Stage::Plain || isExcluded(Step))
    return "";
  const FileChoice &Choice =
      Choices[P.nameOf(Step.resolve(Step.Command.source()))];
  if (readsProfile(P.Step) ? P.HasAllChoices && Choice.Heat == FileChoice::Cold
                           : Sampled.ColdCompiles.count(Step.id()))
    return "";
  return ObjectStore::keyOf((digest() + Twine(Choice.Heat) +
                             Twine(Choice.IsQualified) +
                             join(Choice.Namesakes, " "))
                                .str());
}

std::string Treatments::of(const BuildStep &Step) {
  if (Step.Kind == BuildStep::Compile)
    return ofCompile(Step);
  std::string Text;
  for (const std::string &ID : Step.Parts)
    if (const BuildStep *Part = Steps.find(ID))
      Text += of(*Part);
  if (Step.Kind == BuildStep::Link && !Text.empty() && isChosen(Step))
    Text += "chosen";
  if (Step.Kind == BuildStep::Link && getsBolt(Step))
    Text += "bolt" + hashFile(afterBolt(Step));
  return Text.empty() ? "" : ObjectStore::keyOf(Text);
}

bool Treatments::isOutdated(const BuildStep &Step) {
  std::string Wanted = of(Step);
  if (Wanted.empty() && (Step.IsPlain || !ships()))
    return !Step.IsPlain;
  return Wanted != Step.Treatment;
}

std::string Treatments::nameOf(const BuildStep &Link) const {
  std::string Output = Link.output();
  if (!isWithin(Output, Given.BinaryDir))
    return sys::path::filename(Output).str();
  return StringRef(Output).substr(Given.BinaryDir.size()).ltrim('/').str();
}

bool Treatments::isCalled(const BuildStep &Link, StringRef Name) const {
  // libtool hides its files in .libs, and libraries' files have versions.
  auto Shorten = [](StringRef Path) {
    auto [Directory, File] = Path.rsplit('/');
    if (!Directory.consume_back("/.libs") && Directory == ".libs")
      Directory = ".";
    File = File.substr(0, File.find(".so"));
    File.consume_back(".la");
    return absolutePath(pathIn(Directory, File));
  };
  std::string Output = Shorten(Link.output());
  if (Name.contains('/'))
    return Output == Shorten(Name.starts_with("/")
                                 ? realPath(Name)
                                 : pathIn(Given.BinaryDir, Name));
  return any_of(ArrayRef<StringRef>{"", "lib"}, [&](StringRef Prefix) {
    return StringRef(Output).ends_with(Shorten(("/" + Prefix + Name).str()));
  });
}

bool Treatments::isTarget(const BuildStep &Link) const {
  return any_of(Given.Targets,
                [&](StringRef Name) { return isCalled(Link, Name); });
}

bool Treatments::isChosen(const BuildStep &Link) const {
  if (isTarget(Link))
    return true;
  if (Given.HasCheckedInProfile && ships())
    return Given.ChoosesAllLinks || Link.isSharedLibrary();
  return !Sampled.UnusedLinks.count(Link.output());
}

bool Treatments::getsBolt(const BuildStep &Link) const {
  return Given.HasBolt && ships() && P.Step == Stage::Use &&
         (Given.Targets.empty() ? !Sampled.UnusedLinks.count(Link.output())
                                : isTarget(Link));
}

std::string Treatments::beforeBolt(const BuildStep &Link) const {
  return pathIn(StateDirectory, "before-bolt/" + nameOf(Link));
}

std::string Treatments::afterBolt(const BuildStep &Link) const {
  return pathIn(StateDirectory, "after-bolt/" + nameOf(Link));
}

Stamp Treatments::stampBolt(const BuildStep &Link) const {
  return Stamp(afterBolt(Link) + ".stamp")
      .addContents(beforeBolt(Link))
      .addStatus(afterBolt(Link))
      .addStatus(pathIn(StateDirectory, "bolt.inputs"));
}
