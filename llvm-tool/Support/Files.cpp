//===- Files.cpp - Reading and replacing files ----------------------------===//

#include "Support/Files.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>

using namespace llvm;
using namespace llvm::pgo;

Expected<std::unique_ptr<MemoryBuffer>> pgo::readFile(const Twine &Path,
                                                      bool NullTerminated) {
  auto Buffer =
      MemoryBuffer::getFileOrSTDIN(Path, /*IsText=*/false, NullTerminated);
  if (!Buffer)
    return makeFileError(Path, Buffer.getError().message(),
                         "check the path and its permissions");
  return std::move(*Buffer);
}

static Error cannotWrite(StringRef Path, std::error_code EC) {
  return makeFileError(Path, "cannot write: " + EC.message(),
                       "check that the directory exists, is writable and has "
                       "room");
}

static Error writeAndFlush(StringRef Path, raw_fd_ostream &OS,
                           function_ref<Error(raw_fd_ostream &)> Write) {
  Error E = Write(OS);
  OS.flush();
  std::error_code EC = OS.error();
  OS.clear_error();
  if (E || !EC)
    return E;
  return cannotWrite(Path, EC);
}

// llvm::writeToOutput is not enough: its stream cannot seek, which the profile
// writers need, and it would rename over a device or a symbolic link.
static Error replaceFile(const std::string &Path,
                         std::optional<sys::fs::perms> Permissions,
                         function_ref<Error(raw_fd_ostream &)> Write) {
  if (Path == "-")
    return writeAndFlush(Path, outs(), Write);

  sys::fs::file_status Status;
  if (!sys::fs::status(Path, Status) && !sys::fs::is_regular_file(Status)) {
    std::error_code EC;
    raw_fd_ostream OS(Path, EC);
    return EC ? cannotWrite(Path, EC) : writeAndFlush(Path, OS, Write);
  }

  SmallString<128> Target;
  if (sys::fs::real_path(Path, Target))
    Target = Path;
  // TempFile would replace each '%' of a directory's name too.
  int FD;
  SmallString<128> Temp;
  sys::fs::createUniquePath(".tmp-%%%%%%%%", Temp, /*MakeAbsolute=*/false);
  Temp.insert(Temp.begin(), Target.begin(), Target.end());
  if (std::error_code EC =
          sys::fs::openFileForWrite(Temp, FD, sys::fs::CD_CreateNew))
    return cannotWrite(Path, EC);
  sys::RemoveFileOnSignal(Temp);
  scope_exit Cleanup([&] {
    (void)sys::fs::remove(Temp);
    sys::DontRemoveFileOnSignal(Temp);
  });

  raw_fd_ostream OS(FD, /*shouldClose=*/true);
  if (Error E = writeAndFlush(Path, OS, Write))
    return E;
  if (Permissions)
    if (std::error_code EC = sys::fs::setPermissions(FD, *Permissions))
      return cannotWrite(Path, EC);
  if (std::error_code EC = sys::fs::rename(Temp, Target))
    return cannotWrite(Path, EC);
  return Error::success();
}

Error pgo::writeFile(const Twine &Path,
                     function_ref<Error(raw_fd_ostream &)> Write) {
  return replaceFile(Path.str(), std::nullopt, Write);
}

Error pgo::writeFileIfChanged(const Twine &Path, StringRef Contents) {
  auto Old = MemoryBuffer::getFile(Path);
  if (Old && (*Old)->getBuffer() == Contents)
    return Error::success();
  return writeFile(Path, [&](raw_ostream &OS) {
    OS << Contents;
    return Error::success();
  });
}

Error pgo::writeProgram(const Twine &Path, StringRef Contents,
                        const Twine &Like) {
  ErrorOr<sys::fs::perms> Permissions = sys::fs::getPermissions(Like);
  return replaceFile(Path.str(),
                     Permissions
                         ? std::optional(*Permissions & sys::fs::all_all)
                         : std::nullopt,
                     [&](raw_ostream &OS) {
                       OS << Contents;
                       return Error::success();
                     });
}

Error pgo::copyProgram(StringRef From, StringRef To) {
  auto Bytes = readFile(From);
  if (!Bytes)
    return Bytes.takeError();
  return writeProgram(To, (*Bytes)->getBuffer(), From);
}

Error pgo::withFileLock(const Twine &Path, function_ref<Error()> Work) {
  std::error_code EC;
  raw_fd_ostream File(Path.str(), EC);
  Expected<sys::fs::FileLocker> Lock = EC ? errorCodeToError(EC) : File.lock();
  if (!Lock)
    return createFileError(Path, Lock.takeError());
  return Work();
}

std::optional<sys::TimePoint<>> pgo::modificationTime(const Twine &Path) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status))
    return std::nullopt;
  return Status.getLastModificationTime();
}

void pgo::setModificationTime(const Twine &Path, sys::TimePoint<> Time) {
  timespec Times[] = {
      {0, UTIME_OMIT},
      {sys::toTimeT(Time), Time.time_since_epoch().count() % std::nano::den}};
  utimensat(AT_FDCWD, Path.str().c_str(), Times, 0);
}

std::optional<std::string> pgo::findEditedSince(sys::TimePoint<> Start,
                                                ArrayRef<std::string> Files) {
  for (const std::string &File : Files) {
    std::optional<sys::TimePoint<>> Time = modificationTime(File);
    if (Time > Start && Time <= std::chrono::system_clock::now())
      return File;
  }
  return std::nullopt;
}

std::string pgo::pathIn(const Twine &Directory, const Twine &Name) {
  return (Directory + "/" + Name).str();
}

std::string pgo::absolutePath(const Twine &Path) {
  SmallString<128> Result;
  Path.toVector(Result);
  (void)sys::fs::make_absolute(Result);
  sys::path::remove_dots(Result, /*remove_dot_dot=*/true);
  return std::string(Result);
}

std::string pgo::realPath(const Twine &Path) {
  SmallString<128> Absolute;
  Path.toVector(Absolute);
  std::ignore = sys::fs::make_absolute(Absolute);
  std::error_code EC;
  std::string Real = std::filesystem::weakly_canonical(Absolute.c_str(), EC);
  return absolutePath(EC ? Absolute.str() : Real);
}

bool pgo::isWithin(StringRef Path, StringRef Directory) {
  return Path.consume_front(Directory) && (Path.empty() || Path[0] == '/');
}

Error pgo::makeDirectory(const Twine &Path, bool Empty) {
  if (Empty)
    (void)sys::fs::remove_directories(Path);
  // The umask alone decides, as for mkdir: training may run as another user.
  if (std::error_code EC = sys::fs::create_directories(
          Path, /*IgnoreExisting=*/true, sys::fs::all_all))
    return cannotWrite(Path.str(), EC);
  return Error::success();
}

std::vector<std::string> pgo::listFiles(const Twine &Directory,
                                        StringRef Suffix) {
  std::vector<std::string> Paths;
  std::error_code EC;
  for (sys::fs::directory_iterator I(Directory, EC), End; !EC && I != End;
       I.increment(EC))
    if (StringRef(I->path()).ends_with(Suffix))
      Paths.push_back(I->path());
  sort(Paths);
  return Paths;
}
