//===- ProfileFiles.h - Opening and writing LLVM's profiles ---------------===//
//
// LLVM's readers and writers, with the tool's diagnostics and atomic outputs.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PROFILEDATA_PROFILEFILES_H
#define LLVM_PGO_PROFILEDATA_PROFILEFILES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <memory>

namespace llvm {
class InstrProfReader;
class LLVMContext;
class MemoryBuffer;
namespace sampleprof {
class ProfileSymbolList;
class SampleProfileMap;
class SampleProfileReader;
} // namespace sampleprof
} // namespace llvm

namespace llvm::pgo {

/// Reads a profile of any kind. One in text loses the blanks at the ends of its
/// lines, which LLVM's readers refuse.
Expected<std::unique_ptr<MemoryBuffer>> readProfileBytes(StringRef Path);

/// Turns an error from an InstrProfReader into one about the file \p Path.
Error makeInstrProfileError(StringRef Path, Error E);

/// Opens a raw, indexed or text profile from instrumentation.
Expected<std::unique_ptr<InstrProfReader>> openInstrProfile(StringRef Path);

/// A sample profile in any of LLVM's formats, read into memory. Reading sets
/// the static flags of FunctionSamples, so only one thread may do it.
class SampleProfileFile {
public:
  static Expected<SampleProfileFile> read(StringRef Path);

  SampleProfileFile(SampleProfileFile &&) noexcept;
  ~SampleProfileFile();

  sampleprof::SampleProfileReader *operator->() const { return Reader.get(); }

  /// What the counts are of, in words. Different kinds do not mix.
  StringRef kind() const;

  /// Leaves the profile allocated, for a process that is about to exit: freeing
  /// it takes half as long as reading it.
  void bury();

private:
  SampleProfileFile();

  std::unique_ptr<LLVMContext> Context;
  std::unique_ptr<sampleprof::SampleProfileReader> Reader;
};

enum class ProfileEncoding { ExtBinary, Binary, Text };

struct SampleWriteOptions {
  ProfileEncoding Encoding = ProfileEncoding::ExtBinary;
  /// Drop the coldest functions until the file fits; 0 is no limit.
  uint64_t SizeLimit = 0;
  /// The rest needs ExtBinary.
  sampleprof::ProfileSymbolList *Symbols = nullptr;
  bool Compress = false;
  bool UseMD5 = false;
  bool Partial = false;
  /// Put functions with and without inlined callees in separate sections.
  bool Split = false;
};

/// Writes \p Profiles as the kind that FunctionSamples' static flags say.
Error writeSampleProfile(sampleprof::SampleProfileMap &Profiles, StringRef Path,
                         const SampleWriteOptions &Opts = {});

/// Replaces \p Path with \p Contents, but keeps binary data off a terminal.
Error writeProfileBytes(StringRef Path, StringRef Contents,
                        ProfileEncoding Encoding);

} // namespace llvm::pgo

#endif // LLVM_PGO_PROFILEDATA_PROFILEFILES_H
