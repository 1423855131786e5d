//===- RecordingFile.cpp - Opens a recording of either format -------------===//

#include "Trace/RecordingFile.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Trace/PerfDataReader.h"
#include "Trace/PerfScriptReader.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include <unistd.h>

using namespace llvm;
using namespace llvm::pgo;

/// A pipe cannot be read twice, and may hold more than fits in memory.
static Expected<std::unique_ptr<MemoryBuffer>> spool(StringRef Path) {
  int FD;
  SmallString<128> Copy;
  std::error_code EC = sys::fs::createTemporaryFile("recording", "", FD, Copy);
  if (EC)
    return makeFileError(Path, "cannot make a temporary copy: " + EC.message(),
                         "set TMPDIR to a directory that can be written");
  unlink(Copy.c_str());
  scope_exit Close([&] { close(FD); });
  EC = sys::fs::copy_file(Path == "-" ? "/dev/stdin" : Path, FD);
  if (EC)
    return makeFileError(Path, "cannot make a temporary copy: " + EC.message());
  return errorOrToExpected(MemoryBuffer::getOpenFile(
      FD, Path, -1, /*RequiresNullTerminator=*/false));
}

Expected<std::unique_ptr<Recording>> pgo::openRecording(StringRef Path,
                                                        unsigned Threads) {
  sys::fs::file_type Type = sys::fs::get_file_type(Path);
  if (Type == sys::fs::file_type::directory_file)
    return makeFileError(Path, "it is a directory",
                         "name each recording; if perf made the directory, "
                         "record without --threads");
  auto Contents = Path == "-" || Type == sys::fs::file_type::fifo_file
                      ? spool(Path)
                      : readFile(Path);
  if (!Contents)
    return Contents.takeError();
  return openRecording(std::move(*Contents), Threads);
}

Expected<std::unique_ptr<Recording>>
pgo::openRecording(std::unique_ptr<MemoryBuffer> Contents, unsigned Threads) {
  StringRef Data = Contents->getBuffer();
  if (Data.starts_with("PERFILE2"))
    return openPerfData(std::move(Contents));
  StringRef Path = Contents->getBufferIdentifier();
  if (Data.starts_with("2ELIFREP"))
    return makeFileError(Path, "it was recorded on a big-endian machine");
  if (Data.take_front(4096).contains('\0'))
    return makeFileError(Path, "it is neither perf.data nor text",
                         "pass what 'perf record' or 'llvm-pgo record' wrote, "
                         "unpacked, or what 'perf script' printed");
  if (StringRef Start = Data.take_front(1 << 20);
      !Start.contains('\n') && Start.rtrim().contains('\r'))
    return makeFileError(Path, "its lines end in a carriage return alone",
                         "convert them to line feeds");
  return openPerfScript(std::move(Contents), Threads);
}
