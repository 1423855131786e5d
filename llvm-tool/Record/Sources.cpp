//===- Sources.cpp - Where samples can come from --------------------------===//

#include "Record/Sources.h"
#include "Runtime/Sampler/Channel.h"
#include "Support/Resources.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace llvm;
using namespace llvm::pgo;

StringRef pgo::describe(SampleSource Source) {
  switch (Source) {
  case SampleSource::Hardware:
    return "hardware branch records";
  case SampleSource::Bursts:
    return "software bursts";
  case SampleSource::Timer:
    return "timer samples";
  }
  llvm_unreachable("unknown source");
}

std::string pgo::samplerDirectory() { return resourcePath("sampler"); }

bool pgo::hasMemoryLimit(int Pid) {
  return any_of(sampler::MemoryResources, [&](int Resource) {
    rlimit Limit;
    return !syscall(SYS_prlimit64, Pid, Resource, nullptr, &Limit) &&
           sampler::limitsMemory(Limit.rlim_cur);
  });
}

int pgo::openPerfEvent(perf_event_attr &Attr, int Pid, int CPU) {
  Attr.size = sizeof(Attr);
  Attr.disabled = Attr.exclude_kernel = Attr.exclude_hv = true;
  return syscall(SYS_perf_event_open, &Attr, Pid, CPU, -1,
                 PERF_FLAG_FD_CLOEXEC);
}

static std::optional<std::string> whyEventFails(perf_event_attr Attr,
                                                StringRef Unsupported) {
  Attr.sample_period = 1000001;
  int FD = openPerfEvent(Attr, 0, -1);
  if (FD >= 0) {
    close(FD);
    return std::nullopt;
  }
  if (errno == EACCES || errno == EPERM || errno == ENOSYS)
    return "perf_event_open is forbidden, by a container or by a "
           "kernel.perf_event_paranoid above 2";
  return Unsupported.str();
}

std::optional<std::string> pgo::whyUnavailable(SampleSource Source) {
  perf_event_attr Attr = {};
  switch (Source) {
  case SampleSource::Hardware:
    Attr.type = PERF_TYPE_HARDWARE;
    Attr.config = PERF_COUNT_HW_BRANCH_INSTRUCTIONS;
    Attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
    Attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_ANY;
    if (auto Reason = whyEventFails(
            Attr, "the processor or the virtual machine has no branch records"))
      return Reason;
    if (!sys::findProgramByName("perf"))
      return "perf is not installed";
    return std::nullopt;
  case SampleSource::Bursts:
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx"))
      return "they need a processor with AVX";
    if (!sys::fs::exists(samplerDirectory()))
      return "'" + samplerDirectory() + "' is missing";
    if (hasMemoryLimit(0))
      return "the sampler's memory would count against 'ulimit -v' or "
             "'ulimit -d'";
    return std::nullopt;
#else
    return "they need an x86-64 processor";
#endif
  case SampleSource::Timer:
    Attr.type = PERF_TYPE_SOFTWARE;
    Attr.config = PERF_COUNT_SW_CPU_CLOCK;
    return whyEventFails(Attr, "the kernel has no cpu-clock event");
  }
  llvm_unreachable("unknown source");
}

std::optional<std::string> pgo::whyNoBurstsIn(StringRef Path) {
  auto File = expectedToOptional(object::ObjectFile::createObjectFile(Path));
  if (!File) // A script.
    return std::nullopt;
  const auto *ELF = dyn_cast<object::ELF64LEObjectFile>(File->getBinary());
  if (!ELF || ELF->getArch() != Triple::x86_64)
    return "it is not an x86-64 program";

  StringRef Loader;
  if (auto Headers = expectedToOptional(ELF->getELFFile().program_headers()))
    for (const auto &Header : *Headers)
      if (Header.p_type == ELF::PT_INTERP)
        Loader = ELF->getData().substr(Header.p_offset, Header.p_filesz);
  if (Loader.empty())
    return "it is linked statically";
  if (!Loader.contains("ld-linux"))
    return "it is not linked with glibc";

  for (const object::ELFSymbolRef &Symbol : ELF->getDynamicSymbolIterators()) {
    StringRef Name = expectedToOptional(Symbol.getName()).value_or("");
    if (Symbol.getBinding() != ELF::STB_WEAK &&
        is_contained({"__asan_init", "__tsan_init", "__msan_init",
                      "__sanitizer_set_report_path"},
                     Name))
      return "it is built with a sanitizer";
  }
  return std::nullopt;
}
