//===- LinkHazards.cpp - Which twins a link may take ----------------------===//
//
// Each rule keeps some twins out, for a reason that shows only in the link as a
// whole. Where it can, a rule looks at all objects alike, hot or not, so that
// it decides the same in each stage.
//
//===----------------------------------------------------------------------===//

#include "Driver/LinkHazards.h"
#include "llvm/ADT/StringSet.h"
#include <set>

using namespace llvm;
using namespace llvm::pgo;

namespace {
class TwinChooser {
public:
  TwinChooser(const LinkOptions &Options, LinkInputs &Inputs);
  std::string Account;

private:
  /// Keeps out each twin, of those that are still in, that \p Applies to.
  void keepOut(const Twine &Why,
               function_ref<bool(const LinkObject &)> Applies);

  bool isCalled(function_ref<bool(StringRef)> Matches) const {
    return !Twins.empty() && any_of(Objects, [&](const LinkObject &O) {
      return any_of(O.Summary.Undefined, Matches);
    });
  }

  void keepConstructorsInOrder();
  void keepErrnoFromFibers();
  void keepInterposition();
  void keepRounding();

  const std::vector<LinkObject> &Objects;
  std::vector<LinkObject *> Twins;
};
} // namespace

static const TwinTraits &traitsOf(const LinkObject &Object) {
  return Object.Stored->Traits;
}

void TwinChooser::keepOut(const Twine &Why,
                          function_ref<bool(const LinkObject &)> Applies) {
  erase_if(Twins, [&](const LinkObject *Twin) {
    if (!Applies(*Twin))
      return false;
    Account += (Twin->fileName() + ": without LTO: " + Why + "\n").str();
    return true;
  });
}

// Constructors run in the order of their objects, and each linker has another
// place for those that LTO makes.
void TwinChooser::keepConstructorsInOrder() {
  size_t WithAny = 0, WithoutStreams = 0;
  for (const LinkObject &Object : Objects) {
    if (!Object.Summary.HasConstructors)
      continue;
    ++WithAny;
    WithoutStreams +=
        !is_contained(Object.Summary.Undefined, "_ZNSt8ios_base4InitC1Ev");
  }
  keepOut("its constructors must keep their place", [&](const LinkObject &O) {
    if (traitsOf(O).Constructors == TwinTraits::Others)
      return WithAny > 1;
    // The first to set up the streams does it for all constructors that follow.
    return traitsOf(O).Constructors == TwinTraits::OnlyStreams &&
           std::exchange(WithoutStreams, 0);
  });
}

static bool suggestsFibers(StringRef Symbol) {
  return any_of(
      ArrayRef<StringRef>{"swapcontext", "setcontext", "fcontext", "fiber",
                          "coro", "co_switch", "context_switch",
                          "switch_context", "ctx_switch", "switch_stack"},
      [&](StringRef Sign) { return Symbol.contains_insensitive(Sign); });
}

void TwinChooser::keepErrnoFromFibers() {
  auto ExposesErrno = [](const LinkObject &O) {
    return traitsOf(O).ExposesErrno;
  };
  if (any_of(make_pointee_range(Twins), ExposesErrno) &&
      isCalled(suggestsFibers))
    keepOut("it reads errno or the thread's ID, and the link has fibers",
            ExposesErrno);
}

// A shared library calls the exported functions of its other files through the
// PLT, so that a program may replace them.
void TwinChooser::keepInterposition() {
  StringSet<> Called;
  for (const LinkObject *Twin : Twins)
    Called.insert_range(Twin->Summary.Undefined);
  keepOut("other files call a function of its that may be interposed",
          [&](const LinkObject &O) {
            return any_of(O.Summary.Preemptible, [&](StringRef Name) {
              return Called.contains(Name);
            });
          });
}

void TwinChooser::keepRounding() {
  // The optimizer moves arithmetic across these calls, if it can see it.
  if (isCalled([](StringRef Name) {
        return is_contained(
            {"fesetround", "fesetenv", "fetestexcept", "feenableexcept"}, Name);
      }))
    keepOut("the link uses the floating-point environment",
            [](const LinkObject &O) { return traitsOf(O).HasFloatingPoint; });
  if (any_of(Twins, [](const LinkObject *O) { return traitsOf(*O).Fuses; }))
    keepOut("its arithmetic would be fused in a file for a newer processor",
            [](const LinkObject &O) {
              return traitsOf(O).HasUnfused && !traitsOf(O).Fuses;
            });
}

TwinChooser::TwinChooser(const LinkOptions &Options, LinkInputs &Inputs)
    : Objects(Inputs.Objects) {
  for (LinkObject &Object : Inputs.Objects)
    if (Object.Stored && !Object.Stored->Twin.empty())
      Twins.push_back(&Object);
  auto All = [](const LinkObject &) { return true; };
  if (!Options.AgainstLTO.empty())
    keepOut("the link has the option " + Options.AgainstLTO, All);
  if (!Inputs.Script.empty())
    keepOut("the link has the script " + Inputs.Script, All);
  if (any_of(Objects, [](const LinkObject &O) {
        return O.Summary.IsBitcode || O.Summary.IsFat;
      }))
    keepOut("the link has bitcode that is not ours", All);

  keepConstructorsInOrder();
  keepErrnoFromFibers();
  if (Options.has("-shared") && !Options.has("-Bsymbolic") &&
      !Options.has("-Bsymbolic-functions"))
    keepInterposition();
  keepRounding();
  StringSet<> Modules;
  keepOut("an earlier object comes from a file of its name",
          [&](const LinkObject &O) {
            return !Modules.insert(traitsOf(O).ModuleName).second;
          });

  for (LinkObject *Twin : Twins) {
    Twin->Replacement = Twin->Stored->Twin;
    Account += (Twin->fileName() + ": with LTO\n").str();
  }
}

std::string pgo::chooseTwins(const LinkOptions &Options, LinkInputs &Inputs) {
  return TwinChooser(Options, Inputs).Account;
}

// One that only an archive's member defines must not be asked for, as that
// would bring the member in.
std::vector<std::string> pgo::flagsToKeepVariables(const LinkOptions &Options,
                                                   const LinkInputs &Inputs) {
  if (Options.has("-gc-sections") || Options.has("-shared"))
    return {};
  std::set<StringRef> Unused;
  for (const LinkObject &Object : Inputs.Objects)
    if (!Object.IsMember && !Object.Replacement.empty())
      Unused.insert(traitsOf(Object).UnusedVariables.begin(),
                    traitsOf(Object).UnusedVariables.end());
  for (const LinkObject &Object : Inputs.Objects)
    for (StringRef Name : Object.Summary.Undefined)
      Unused.erase(Name);
  std::vector<std::string> Flags;
  for (StringRef Name : Unused)
    Flags.insert(Flags.end(), {"-u", Name.str()});
  return Flags;
}
