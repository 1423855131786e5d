//===- Journal.h - The compiles and links that a build has run ------------===//
//
// A step is known by its command, and what it made by that file's contents. So
// an object is recognized in an archive and under another name, and a program
// after it has been copied or stripped.
//
//   journal/<id>.step  the step
//   journal/<id>.o     a copy of its object, with the driver's notes beside it
//   journal/<key>      the ID of the step that made those contents
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_BUILDERS_INPLACE_JOURNAL_H
#define LLVM_PGO_BUILDERS_INPLACE_JOURNAL_H

#include "Driver/BuildCommand.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <map>
#include <optional>

namespace llvm::pgo {

struct BuildStep {
  enum KindType {
    Compile,
    /// It makes an object of others, as ld -r and objcopy do.
    Combine,
    Link,
  };

  KindType Kind = Compile;
  /// Its output follows -o, even for objcopy.
  BuildCommand Command;
  std::string Directory;
  /// The variables that a compiler reads, as for a ProcessSpec.
  std::vector<std::string> Environment;
  sys::TimePoint<> Started;

  /// What keyOfOutput gives for the file that it made.
  std::string Key;
  /// How the plan of that time had it made, as Treatments.h describes.
  std::string Treatment;
  /// Whether the object is as in the plain build.
  bool IsPlain = true;
  /// The IDs of the steps whose objects it took.
  std::vector<std::string> Parts;
  /// The keys of those that its command names, by their word.
  std::map<std::string, std::string> Named;

  /// A step that this process is about to run.
  static BuildStep starting(KindType Kind, BuildCommand Command);

  std::string id() const;
  /// \p Word of its command, as an absolute path.
  std::string resolve(StringRef Word) const;
  /// The real path of what it makes.
  std::string output() const;
  bool isSharedLibrary() const { return is_contained(Command.Args, "-shared"); }
};

/// Tells the outputs of steps apart. It is "" for a file of another kind.
std::string keyOfOutput(MemoryBufferRef File);
std::string keyOfOutput(StringRef Path);

class Journal {
public:
  explicit Journal(StringRef StateDirectory);

  /// Records \p Step, which has just made its output.
  Error add(const BuildStep &Step) {
    return add(Step, keyOfOutput(Step.output()));
  }
  /// The same, for a caller that already has the output's \p Key.
  Error add(const BuildStep &Step, StringRef Key);

  /// These give null for what is not known. A step lasts until forget().
  const BuildStep *find(StringRef ID);
  const BuildStep *makerOf(StringRef Key);
  std::vector<const BuildStep *> all();
  /// Drops what has been read, after other processes have added steps.
  void forget() { Read.clear(); }

  /// Removes each step whose output a later one has replaced, unless it has
  /// gone into one of \p Live. Returns the IDs of those steps.
  std::vector<std::string> prune(ArrayRef<const BuildStep *> Live);

  /// Adds the compiles that have gone into \p Step to \p To, by their IDs.
  void addCompiles(const BuildStep &Step,
                   std::map<std::string, const BuildStep *> &To);

  std::string copyOfObject(const BuildStep &Step) const;

private:
  void addIDs(const BuildStep &Step, StringSet<> &To);

  std::string Directory;
  StringMap<std::optional<BuildStep>> Read;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_INPLACE_JOURNAL_H
