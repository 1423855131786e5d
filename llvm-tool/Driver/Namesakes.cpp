//===- Namesakes.cpp - Static functions of one name -----------------------===//

#include "Driver/Namesakes.h"
#include "CallGraph/ProfileDigest.h"
#include "ProfileData/Merge.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ProfileData/SampleProf.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;
using sampleprof::FunctionSamples;

std::string pgo::namesakeSuffix(StringRef Source) {
  return FunctionSamples::UniqSuffix + std::to_string(MD5Hash(Source));
}

FileChoices pgo::findNamesakes(ArrayRef<Notes> Files, Mode Method) {
  // For each name, the one source file that has it, or "" for several.
  StringMap<StringRef> Owners;
  auto Claim = [&](StringRef Name, StringRef Source) {
    if (StringRef &Owner = Owners.try_emplace(Name, Source).first->second;
        Owner != Source)
      Owner = "";
  };
  for (const Notes &File : Files) {
    if (!isSampling(Method))
      Claim(sys::path::filename(File.Source), File.Source);
    else
      for (StringRef Name :
           concat<const std::string>(File.Locals, File.Globals, File.Shared))
        Claim(Name, File.Source);
  }

  FileChoices Choices;
  for (const Notes &File : Files) {
    FileChoice &Choice = Choices[File.Source];
    if (!isSampling(Method)) {
      Choice.IsQualified = Owners[sys::path::filename(File.Source)].empty();
      continue;
    }
    // The compiler's own helpers for start-up are in most C++ files.
    for (const std::string &Name : File.Locals)
      if (Owners[Name].empty() && !StringRef(Name).starts_with("__cxx_") &&
          !is_contained(Choice.Namesakes, Name))
        Choice.Namesakes.push_back(Name);
  }
  return Choices;
}

Expected<bool> pgo::joinNamesakes(StringRef Profile, StringRef Output) {
  Expected<ProfileDigest> Digest = digestProfile(Profile);
  if (!Digest)
    return Digest.takeError();
  SampleMergeOptions Opts;
  for (const CallGraph::Function &F : Digest->Graph.Functions) {
    // The numbers that clang itself appends are twice as long.
    auto [Name, Digits] = StringRef(F.Name).split(FunctionSamples::UniqSuffix);
    if (uint64_t Hash; to_integer(Digits, Hash, 10))
      Opts.Renames[F.Name] = Name;
  }
  if (Opts.Renames.empty())
    return false;
  if (Error E = mergeSampleProfiles(WeightedFile{Profile.str()}, Output, Opts))
    return E;
  return true;
}
