//===- FlagOptions.cpp - What the flags of a build depend on --------------===//

#include "Driver/FlagOptions.h"
#include "Support/Stamp.h"

using namespace llvm;
using namespace llvm::pgo;

// Each table is in the order of its enumeration.
template <> ArrayRef<Spelling<Mode>> pgo::spellings() {
  static constexpr Spelling<Mode> Table[] = {
      {Mode::Instr, "instr", "IR instrumentation"},
      {Mode::CS, "cs", "instr, and again after inlining"},
      {Mode::AutoFDO, "autofdo", "branch samples, matched by line"},
      {Mode::CSSPGO, "csspgo", "branch samples and stacks, matched by probe"},
      {Mode::Tune, "tune", "search for the fastest mode and options"}};
  return Table;
}

template <> ArrayRef<Spelling<LTOKind>> pgo::spellings() {
  static constexpr Spelling<LTOKind> Table[] = {
      {LTOKind::Thin, "thin", "ThinLTO"},
      {LTOKind::Full, "full", "monolithic LTO"},
      {LTOKind::Off, "off", "no link-time optimization"}};
  return Table;
}

template <> ArrayRef<Spelling<PassChoice>> pgo::spellings() {
  static constexpr Spelling<PassChoice> Table[] = {
      {PassChoice::On, "on", "run them on hot code"},
      {PassChoice::Off, "off", "leave them out"}};
  return Table;
}

template <> ArrayRef<Spelling<Stage>> pgo::spellings() {
  static constexpr Spelling<Stage> Table[] = {
      {Stage::Plain, "plain", "no flags"},
      {Stage::Generate, "generate", "the build to train or record"},
      {Stage::CSGenerate, "cs-generate", "the second training build of cs"},
      {Stage::Annotate, "annotate", "the build that report reads lines from"},
      {Stage::Use, "use", "the optimized build"}};
  return Table;
}

void FlagOptions::setInputs(StringRef ProfilePath, StringRef PluginPath) {
  Profile = ProfilePath;
  Plugin = PluginPath;
  ProfileHash = hashFile(Profile) + hashFile(Plugin);
}
