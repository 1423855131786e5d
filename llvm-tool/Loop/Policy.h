//===- Policy.h - What the user asks of the loop --------------------------===//

#ifndef LLVM_PGO_LOOP_POLICY_H
#define LLVM_PGO_LOOP_POLICY_H

#include "Driver/Flags.h"

namespace llvm::pgo {

/// When a change to the project makes the loop train again.
enum class Retraining {
  /// Once enough of the profile no longer matches the source.
  Auto,
  On,
  Off,
};

struct Policy {
  Mode Method = Mode::CS;
  /// The seconds that a search may take.
  double Budget = 0;
  LTOKind LTO = LTOKind::Thin;
  /// By the user or by the project, and not by default.
  bool LTOIsChosen = false;
  PassChoice Passes = PassChoice::On;
  std::string CheckedInProfile;
  /// It is empty unless some target has BOLT.
  std::string BoltProgram;
  bool Verify = true;
  Retraining Retrain = Retraining::Auto;
  /// The share of a checked-in profile, in percent, that may be stale.
  double MaxStale = 100;
  bool Paired = false;

  bool tunes() const { return Method == Mode::Tune; }
};

} // namespace llvm::pgo

#endif // LLVM_PGO_LOOP_POLICY_H
