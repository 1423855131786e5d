//===- ProfileFiles.cpp - Opening and writing LLVM's profiles -------------===//

#include "ProfileData/ProfileFiles.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/ProfileData/SampleProfReader.h"
#include "llvm/ProfileData/SampleProfWriter.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace llvm::pgo;
using namespace llvm::sampleprof;

static constexpr StringLiteral Damaged =
    "the file is damaged or incomplete: produce it again";

/// Has no branch in its loop, so that the compiler can vectorize that.
static bool mayHaveTrailingBlanks(StringRef Text) {
  uint8_t Found = !Text.empty() && Text.back() != '\n' && isSpace(Text.back());
  for (size_t I = 1; I < Text.size(); ++I)
    Found |= uint8_t(Text[I] == '\n') & uint8_t(Text[I - 1] != '\n') &
             uint8_t(uint8_t(Text[I - 1]) <= ' ');
  return Found;
}

Expected<std::unique_ptr<MemoryBuffer>> pgo::readProfileBytes(StringRef Path) {
  auto Buffer = readFile(Path, /*NullTerminated=*/true);
  if (!Buffer || (*Buffer)->getBuffer().contains('\0') ||
      !mayHaveTrailingBlanks((*Buffer)->getBuffer()))
    return Buffer;
  std::string Text;
  for (StringRef Line : split((*Buffer)->getBuffer(), '\n'))
    Text.append(Line.rtrim()).push_back('\n');
  return MemoryBuffer::getMemBufferCopy(Text, Path);
}

Error pgo::makeInstrProfileError(StringRef Path, Error E) {
  StringRef Remedy = Damaged;
  std::string Cause;
  handleAllErrors(std::move(E), [&](const ErrorInfoBase &Info) {
    Cause = Info.message();
    if (!Info.isA<InstrProfError>())
      return;
    switch (static_cast<const InstrProfError &>(Info).get()) {
    case instrprof_error::unrecognized_format:
    case instrprof_error::truncated:
      Remedy = "pass --sample if it is a sample profile; otherwise produce it "
               "again";
      break;
    case instrprof_error::raw_profile_version_mismatch:
    case instrprof_error::unsupported_version:
      Remedy = "llvm-pgo reads the profiles of clang 19 to 22";
      break;
    case instrprof_error::missing_correlation_info:
      Remedy = "merge it with --debug-info or --binary-file";
      break;
    default:
      break;
    }
  });
  return makeFileError(Path, Cause, Remedy);
}

Expected<std::unique_ptr<InstrProfReader>>
pgo::openInstrProfile(StringRef Path) {
  auto Buffer = readProfileBytes(Path);
  if (!Buffer)
    return Buffer.takeError();
  auto Reader = InstrProfReader::create(std::move(*Buffer));
  if (!Reader)
    return makeInstrProfileError(Path, Reader.takeError());
  return Reader;
}

SampleProfileFile::SampleProfileFile()
    : Context(std::make_unique<LLVMContext>()) {}
SampleProfileFile::SampleProfileFile(SampleProfileFile &&) noexcept = default;
SampleProfileFile::~SampleProfileFile() = default;

Expected<SampleProfileFile> SampleProfileFile::read(StringRef Path) {
  auto Buffer = readProfileBytes(Path);
  if (!Buffer)
    return Buffer.takeError();

  // The reader gives details to its context, whose own handler would exit.
  SampleProfileFile File;
  struct Complaint {
    unsigned Line = 0;
    std::string Message;
  } First;
  File.Context->setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *Info, void *Data) {
        auto &First = *static_cast<Complaint *>(Data);
        const auto *Sample = dyn_cast<DiagnosticInfoSampleProfile>(Info);
        if (Sample && First.Message.empty())
          First = {Sample->getLineNum(), Sample->getMsg().str()};
      },
      &First);

  auto Reader = SampleProfileReader::create(*Buffer, *File.Context,
                                            *vfs::getRealFileSystem(),
                                            FSDiscriminatorPass::PassLast);
  std::error_code EC = Reader ? (*Reader)->read() : Reader.getError();
  if (First.Line)
    return makeFileError(Path + ":" + Twine(First.Line), First.Message,
                         "correct the line, or produce the file again");
  if (EC)
    return makeFileError(Path, EC.message(),
                         EC == sampleprof_error::unrecognized_format
                             ? "leave out --sample if it is from "
                               "instrumentation; 'llvm-pgo convert' makes "
                               "sample profiles from recordings"
                             : Damaged);
  File.Context->setDiagnosticHandlerCallBack(nullptr);
  File.Reader = std::move(*Reader);
  return File;
}

StringRef SampleProfileFile::kind() const {
  if (Reader->profileIsCS())
    return Reader->profileIsProbeBased() ? "probes with calling contexts"
                                         : "lines with calling contexts";
  return Reader->profileIsProbeBased() ? "probes" : "lines";
}

void SampleProfileFile::bury() { BuryPointer(std::move(Reader)); }

static SampleProfileFormat toFormat(ProfileEncoding Encoding) {
  switch (Encoding) {
  case ProfileEncoding::ExtBinary:
    return SPF_Ext_Binary;
  case ProfileEncoding::Binary:
    return SPF_Binary;
  case ProfileEncoding::Text:
    return SPF_Text;
  }
  llvm_unreachable("unknown encoding");
}

Error pgo::writeSampleProfile(SampleProfileMap &Profiles, StringRef Path,
                              const SampleWriteOptions &Opts) {
  // The writer seeks, which a pipe cannot.
  SmallString<0> Bytes;
  std::unique_ptr<raw_ostream> OS =
      std::make_unique<raw_svector_ostream>(Bytes);
  auto Writer = SampleProfileWriter::create(OS, toFormat(Opts.Encoding));
  if (!Writer)
    return makeFileError(Path, Writer.getError().message(),
                         "probes and contexts need the extbinary or text form");
  if (Opts.Symbols)
    (*Writer)->setProfileSymbolList(Opts.Symbols);
  if (Opts.Compress)
    (*Writer)->setToCompressAllSections();
  if (Opts.UseMD5)
    (*Writer)->setUseMD5();
  if (Opts.Partial)
    (*Writer)->setPartialProfile();
  if (Opts.Split)
    (*Writer)->setUseCtxSplitLayout();
  if (std::error_code EC =
          (*Writer)->writeWithSizeLimit(Profiles, Opts.SizeLimit))
    return makeFileError(Path, EC.message(),
                         Opts.SizeLimit ? "raise --output-size-limit" : "");
  return writeProfileBytes(Path, Bytes, Opts.Encoding);
}

Error pgo::writeProfileBytes(StringRef Path, StringRef Contents,
                             ProfileEncoding Encoding) {
  return writeFile(Path, [&](raw_fd_ostream &OS) -> Error {
    if (Encoding != ProfileEncoding::Text && OS.is_displayed())
      return makeError("cannot write a binary profile to the terminal",
                       "name a file with -o, or ask for the text form");
    OS << Contents;
    return Error::success();
  });
}
