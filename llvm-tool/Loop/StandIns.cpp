//===- StandIns.cpp - Other files in the places that commands name --------===//

#include "Loop/StandIns.h"
#include "Support/Files.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <array>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace llvm::pgo;

// Beside a place are its original, and a link to what stands in for that.
static constexpr StringLiteral Original = ".pgo-original",
                               Source = ".pgo-source";
// This says that a build has made other files from the stand-in.
static constexpr StringLiteral Renewed = ".pgo-renewed";

static std::string beside(StringRef Place, StringRef Suffix) {
  return pathIn(sys::path::parent_path(Place),
                "." + sys::path::filename(Place) + Suffix);
}

/// Splits \p Bytes into an ELF file, and the data that has been appended to it.
static std::pair<StringRef, StringRef> splitAtEnd(StringRef Bytes) {
  size_t End = Bytes.size();
  if (auto File = expectedToOptional(object::ELF64LEFile::create(Bytes))) {
    const auto &Header = File->getHeader();
    if (Header.e_shnum)
      End = Header.e_shoff + Header.e_shnum * Header.e_shentsize;
  }
  return {Bytes.take_front(End), Bytes.substr(End)};
}

/// The copy gets the data that is appended to the file \p Packed, if any is.
static Error put(StringRef File, StringRef Place, StringRef Packed = "") {
  auto Program = readFile(File);
  if (!Program)
    return Program.takeError();
  StringRef Bytes = (*Program)->getBuffer();
  std::string Joined;
  if (auto Old = MemoryBuffer::getFile(Packed))
    if (StringRef Data = splitAtEnd((*Old)->getBuffer()).second; !Data.empty())
      Bytes = Joined = (splitAtEnd(Bytes).first + Data).str();
  // It must never be there with a new time.
  std::string New = beside(Place, ".pgo-new");
  if (Error E = writeProgram(New, Bytes, File))
    return E;
  setModificationTime(New, LongAgo);
  if (std::error_code EC = sys::fs::rename(New, Place))
    return createFileError(Place, EC);
  return Error::success();
}

static void bringBack(StringRef Place) {
  if (sys::fs::rename(beside(Place, Original), Place))
    std::ignore = sys::fs::remove(Place);
  else if (sys::fs::exists(beside(Place, Renewed)))
    setModificationTime(Place, std::chrono::system_clock::now());
  for (StringRef Suffix : {Source, Renewed})
    std::ignore = sys::fs::remove(beside(Place, Suffix));
}

Error StandIns::add(StringRef File, const std::string &Place) {
  if (Error E = setAside(File, Place))
    return E;
  return put(File, Place);
}

Error StandIns::setAside(StringRef File, const std::string &Place) {
  recover(beside(Place, Original));
  std::error_code EC = sys::fs::rename(Place, beside(Place, Original));
  if (EC && EC != std::errc::no_such_file_or_directory)
    return createFileError(Place, EC);
  Places.push_back(Place);
  std::ignore = sys::fs::create_link(absolutePath(File), beside(Place, Source));
  return Error::success();
}

/// The guardian is no child of ours, and in no process group that a kill of
/// ours would reach.
void StandIns::startGuardian(ArrayRef<std::string> Guarded) {
  // After a fork, a process that has threads may not allocate.
  std::vector<std::array<std::string, 3>> Paths;
  for (const std::string &Place : Guarded)
    Paths.push_back({Place, beside(Place, Original), beside(Place, Source)});
  int Ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends))
    return;
  // Our other forks hold the socket too, and may outlive us by a moment.
  int Self = syscall(SYS_pidfd_open, getpid(), 0);
  pid_t Child = fork();
  if (Child == 0) {
    close(Ends[1]);
    char Word;
    if (setsid() < 0 || fork() != 0)
      _exit(0);
    prctl(PR_SET_NAME, "pgo-guardian");
    pollfd Signs[] = {{Ends[0], POLLIN, 0}, {Self, POLLIN, 0}};
    sys::RetryAfterSignal(-1, poll, &Signs[0], std::size(Signs), -1);
    if (recv(Ends[0], &Word, 1, MSG_DONTWAIT) == 1)
      _exit(0);
    for (const auto &[Place, Aside, Link] : Paths) {
      rename(Aside.c_str(), Place.c_str());
      unlink(Link.c_str());
    }
    _exit(0);
  }
  close(Self);
  close(Ends[0]);
  ToGuardian = Ends[1];
  if (Child > 0)
    waitpid(Child, nullptr, 0);
}

Error StandIns::add(ArrayRef<Artifact> Targets) {
  std::vector<std::string> Guarded;
  for (const Artifact &Target : Targets)
    append_range(Guarded, Target.Places);
  if (!Guarded.empty())
    startGuardian(Guarded);
  for (const Artifact &Target : Targets)
    for (const std::string &Place : Target.Places) {
      if (Error E = setAside(Target.File, Place))
        return E;
      if (Error E = put(Target.File, Place, beside(Place, Original)))
        return E;
    }
  return Error::success();
}

StandIns::~StandIns() {
  for (const std::string &Place : reverse(Places))
    bringBack(Place);
  if (ToGuardian >= 0) {
    (void)!send(ToGuardian, "", 1, MSG_NOSIGNAL);
    close(ToGuardian);
  }
}

Expected<bool> StandIns::renew(StringRef Place) {
  if (!sys::fs::exists(beside(Place, Source)))
    return false;
  if (Error E = writeFileIfChanged(beside(Place, Renewed), ""))
    return E;
  if (Error E = put(beside(Place, Source), Place))
    return E;
  return true;
}

bool StandIns::recover(StringRef Path) {
  StringRef Name = sys::path::filename(Path);
  if (!Name.consume_front(".") || !Name.consume_back(Original) ||
      !sys::fs::exists(Path))
    return false;
  std::string Place = pathIn(sys::path::parent_path(Path), Name);
  // A build may have replaced the stand-in since.
  if (modificationTime(Place).value_or(LongAgo) != LongAgo)
    std::ignore = sys::fs::rename(Place, Path);
  bringBack(Place);
  return true;
}
