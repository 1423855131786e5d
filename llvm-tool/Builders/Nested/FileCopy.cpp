//===- FileCopy.cpp - Copies that a build cannot tell apart ---------------===//

#include "Builders/Nested/FileCopy.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include <fcntl.h>
#include <filesystem>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;
using namespace llvm::pgo;

static Error cannotCreate(StringRef Path, std::error_code EC) {
  return makeFileError(Path, "cannot copy a file here: " + EC.message(),
                       "check that the directory is writable, and has room for "
                       "a copy of the sources");
}

static bool copyData(int From, int To, off_t Size) {
  for (off_t Start = 0; Start < Size;) {
    off_t Data = lseek(From, Start, SEEK_DATA);
    if (Data < 0 && errno == ENXIO)
      break;
    // Some file systems know nothing of holes.
    off_t End = Data < 0 ? Size : lseek(From, Data, SEEK_HOLE);
    Start = std::max(Start, Data);
    if (End < 0 || lseek(To, Start, SEEK_SET) < 0)
      return false;
    ssize_t Sent = sendfile(To, From, &Start, End - Start);
    if (Sent < 0)
      return false;
    if (Sent == 0)
      break;
  }
  return ftruncate(To, Size) == 0;
}

static std::error_code copyBlocks(const std::string &From,
                                  const std::string &To, bool MayCopyData) {
  removeAll(To);
  int In = open(From.c_str(), O_RDONLY | O_CLOEXEC);
  if (In < 0)
    return errnoAsErrorCode();
  scope_exit CloseIn([&] { close(In); });
  int Out = open(To.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (Out < 0)
    return errnoAsErrorCode();
  scope_exit CloseOut([&] { close(Out); });
  struct stat Status;
  if (fstat(In, &Status) ||
      (ioctl(Out, FICLONE, In) &&
       !(MayCopyData && copyData(In, Out, Status.st_size))))
    return errnoAsErrorCode();
  timespec Times[] = {Status.st_atim, Status.st_mtim};
  if (fchmod(Out, Status.st_mode & ACCESSPERMS) || futimens(Out, Times))
    return errnoAsErrorCode();
  return {};
}

Error pgo::copyFile(const std::string &From, const std::string &To) {
  std::error_code EC = copyBlocks(From, To, /*MayCopyData=*/true);
  // Another build may just have removed it.
  return EC && sys::fs::exists(From) ? cannotCreate(To, EC) : Error::success();
}

bool pgo::reflinkFile(const std::string &From, const std::string &To) {
  return !copyBlocks(From, To, /*MayCopyData=*/false);
}

Error pgo::makeLink(const std::string &Target, const std::string &Path) {
  removeAll(Path);
  std::error_code EC = sys::fs::create_link(Target, Path);
  return EC ? cannotCreate(Path, EC) : Error::success();
}

std::string pgo::readLink(const std::string &Path) {
  std::error_code EC;
  return std::filesystem::read_symlink(Path, EC);
}

void pgo::removeAll(const std::string &Path) {
  std::error_code EC;
  std::filesystem::remove_all(Path, EC);
}

bool pgo::holdsCode(const Twine &Path) {
  if (!sys::fs::is_regular_file(Path))
    return false;
  auto Head = MemoryBuffer::getFileSlice(Path, 8, 0, /*IsVolatile=*/true);
  return Head && any_of(ArrayRef<StringRef>{"\177ELF", "!<arch>", "!<thin>",
                                            "BC\xC0\xDE"},
                        [&](StringRef Magic) {
                          return (*Head)->getBuffer().starts_with(Magic);
                        });
}
