//===- Notes.h - What the driver writes down beside an object -------------===//
//
// <object>.pgo-notes is text, with a keyword at the start of each line. Its
// first line tells people what the file got, and why.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_DRIVER_NOTES_H
#define LLVM_PGO_DRIVER_NOTES_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace llvm::pgo {

struct Notes {
  std::string Decision;
  /// The source file, as Plan::nameOf gives it.
  std::string Source;
  /// The file's name in the keys of its static functions.
  std::string Unit;
  /// The project's option that rules out all of ours, if it has one.
  std::string LeftAloneFor;

  /// The functions that it defines, if they were listed. Other files may have
  /// copies of the shared ones, which are inline functions and templates.
  std::vector<std::string> Globals, Locals, Shared;
  /// Whether it calls a function of instr_prof_interface.h.
  bool CallsRuntime = false;

  /// What the compiler printed for Analysis/Staleness.h.
  std::vector<std::string> Trace;

  /// Gives nothing for an object that the driver has not compiled.
  static std::optional<Notes> read(StringRef Object);
  Error save(StringRef Object) const;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_NOTES_H
