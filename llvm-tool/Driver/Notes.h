//===- Notes.h - What the driver writes down beside an object -------------===//
//
// <object>.pgo-notes is text, with a keyword at the start of each line. Its
// first line tells people what the file got, and why.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_DRIVER_NOTES_H
#define LLVM_PGO_DRIVER_NOTES_H

#include "llvm/ADT/ArrayRef.h"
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
  /// The project's options that shape the file's code.
  std::string Options;
  /// How long it took to compile, if it counts.
  std::string Milliseconds;

  /// The functions that it defines, if they were listed. Other files may have
  /// copies of the shared ones, which are inline functions and templates.
  std::vector<std::string> Globals, Locals, Shared;
  /// Whether it calls a function of instr_prof_interface.h.
  bool CallsRuntime = false;

  /// What the compiler printed for Analysis/Staleness.h.
  std::vector<std::string> Trace;
  /// See FunctionShapes.h.
  std::vector<std::string> Shapes;

  /// Whether it was compiled with a profile.
  bool isHot() const { return StringRef(Decision).starts_with("hot"); }

  static std::string pathFor(StringRef Object);
  /// Gives nothing for an object that the driver has not compiled.
  static std::optional<Notes> read(StringRef Object);
  Error save(StringRef Object) const;
  /// The notes of those of \p Objects that have any.
  static std::vector<Notes> readEach(ArrayRef<std::string> Objects);

  /// These keep the notes of a whole build in one file.
  static std::vector<Notes> readList(StringRef Path);
  static Error saveList(StringRef Path, ArrayRef<Notes> Files);
};

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_NOTES_H
