//===- CallGraphFromRecording.cpp - Samples, stacks and sampled calls -----===//

#include "CallGraph/CallGraphFromRecording.h"
#include "AddressSpace/SampleResolver.h"
#include "Binary/Disassembler.h"
#include "Binary/SymbolTable.h"
#include "Support/Diagnostics.h"
#include "Trace/RecordingFile.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

namespace {

struct Module {
  std::unique_ptr<BinaryFile> File;
  SymbolTable Symbols;
  std::unique_ptr<Disassembler> Decoder;
  bool WasSampled = false;
};

/// What is at an address.
struct Place {
  uint32_t Function;
  bool IsEntry = false;
  /// In code without symbols, Function stands for the whole file.
  bool IsNamed = false;
};

class RecordingSummer {
public:
  Error addModule(StringRef Path);
  Error add(Recording &Input);
  /// The user gave the first \p NumNamed modules.
  Expected<CallGraph> finish(size_t NumNamed);

private:
  Expected<BinarySet> makeSet() const;
  Error addMappedFiles(const Recording &Input);
  uint32_t wholeFile(StringRef Path);
  bool isMapped(uint64_t Address) {
    return Resolver->resolve(Address) || Resolver->mappingAt(Address);
  }
  Place locate(uint64_t Address);
  bool isCall(uint64_t Address);
  void addStack(const Sample &S);
  void addBranches(const Sample &S);

  CallGraphBuilder Builder;
  std::vector<Module> Modules;
  StringSet<> TriedPaths;
  StringMap<uint32_t> ByFile;
  DenseMap<const Symbol *, uint32_t> BySymbol;
  DenseMap<const Symbol *, const Symbol *> Owners;

  /// These are of the current recording.
  const BinarySet *Set = nullptr;
  SampleResolver *Resolver = nullptr;
  DenseMap<CodeID, Place> Places;
  DenseMap<CodeID, bool> IsCall;
};

} // namespace

Error RecordingSummer::addModule(StringRef Path) {
  auto File = BinaryFile::open(Path);
  if (!File)
    return File.takeError();
  Expected<SymbolTable> Symbols = SymbolTable::read(**File);
  if (!Symbols)
    return Symbols.takeError();
  Modules.push_back({std::move(*File), std::move(*Symbols), nullptr});
  return Error::success();
}

Expected<BinarySet> RecordingSummer::makeSet() const {
  return BinarySet::create(
      map_to_vector(Modules, [](const Module &M) -> const BinaryFile * {
        return M.File.get();
      }));
}

Error RecordingSummer::addMappedFiles(const Recording &Input) {
  Expected<BinarySet> Known = makeSet();
  if (!Known)
    return Known.takeError();
  for (const ProcessEvent &E : Input.Events)
    if (E.Kind == ProcessEvent::Map && E.Executable &&
        TriedPaths.insert(E.Path).second &&
        Known->identify(E.Path, E.BuildID).Kind == BinarySet::Unrelated &&
        sys::fs::is_regular_file(E.Path))
      // The samples of an unreadable file go by its name.
      consumeError(addModule(E.Path));
  return Error::success();
}

uint32_t RecordingSummer::wholeFile(StringRef Path) {
  auto [It, New] = ByFile.try_emplace(Path);
  if (New)
    It->second = Builder.addFunction(
        ("[" + sys::path::filename(Path).trim("[]") + "]").str());
  return It->second;
}

/// ThinLTO adds a suffix to the static functions that it exports.
static StringRef shownName(const Symbol &S) {
  return S.name().split(".llvm.").first;
}

/// The function that \p S is a clone of, or else \p S. Static functions may
/// share a name, and a function lies near its clones.
static const Symbol *ownerOf(const Symbol &S, const SymbolTable &Symbols) {
  StringRef Name = withoutCloneSuffix(S.name());
  const Symbol *Owner = &S;
  if (Name == S.name())
    return Owner;
  auto Distance = [&](const Symbol &Other) {
    return AbsoluteDifference(Other.Address, S.Address);
  };
  for (const Symbol &Other : Symbols.code())
    if (shownName(Other) == Name &&
        (Owner == &S || Distance(Other) < Distance(*Owner)))
      Owner = &Other;
  return Owner;
}

Place RecordingSummer::locate(uint64_t Address) {
  CodeID Code = Resolver->resolve(Address);
  if (!Code) {
    const ProcessEvent *Mapping = Resolver->mappingAt(Address);
    return {wholeFile(Address >> 63 ? "kernel"
                      : Mapping     ? StringRef(Mapping->Path)
                                    : "unknown")};
  }
  auto [It, New] = Places.try_emplace(Code);
  if (!New)
    return It->second;
  Module &M = Modules[Set->binaryOf(Code)];
  M.WasSampled = true;
  const Symbol *S = M.Symbols.findFunction(Set->addressOf(Code));
  if (!S)
    return It->second = {wholeFile(M.File->path())};
  auto [Owner, NewPart] = Owners.try_emplace(S);
  if (NewPart)
    Owner->second = ownerOf(*S, M.Symbols);
  S = Owner->second;
  auto [Function, NewFunction] = BySymbol.try_emplace(S);
  if (NewFunction)
    Function->second = Builder.addFunction(shownName(*S).str());
  return It->second = {Function->second, S->Address == Set->addressOf(Code),
                       true};
}

bool RecordingSummer::isCall(uint64_t Address) {
  CodeID Code = Resolver->resolve(Address);
  auto [It, New] = IsCall.try_emplace(Code);
  if (New) {
    Module &M = Modules[Set->binaryOf(Code)];
    if (!M.Decoder)
      M.Decoder = std::make_unique<Disassembler>(*M.File);
    It->second = M.Decoder->decode(Set->addressOf(Code)).isCall();
  }
  return It->second;
}

void RecordingSummer::addStack(const Sample &S) {
  SmallVector<uint32_t, 64> Functions;
  if (S.Stack.empty() || !S.KernelStack.empty() || S.IP >> 63)
    Functions.push_back(locate(S.IP).Function);
  for (auto [I, Address] : enumerate(S.Stack)) {
    // Code without frame pointers leaves junk from there on.
    if (I && !isMapped(Address))
      break;
    // A call that does not return may be the last thing in its function.
    Place P = locate(I ? Address - 1 : Address);
    if (P.IsNamed || Functions.empty() || Functions.back() != P.Function)
      Functions.push_back(P.Function);
  }
  Builder.Graph.Functions[Functions.front()].Self += S.Count;
  uint32_t Frame = CallGraph::Outside;
  for (uint32_t Function : reverse(Functions))
    Frame = Builder.frame(Frame, Function);
  Builder.Graph.Stacks[Frame].Self += S.Count;
}

/// A branch to another function's entry is a call or a tail call. One to the
/// function's own entry may only be a loop.
void RecordingSummer::addBranches(const Sample &S) {
  for (const BranchRecord &Branch : S.Branches) {
    Place To = locate(Branch.To);
    if (!To.IsEntry)
      continue;
    uint32_t From = locate(Branch.From).Function;
    if (From != To.Function || isCall(Branch.From))
      Builder.addCalls(From, To.Function, S.Count);
  }
}

Error RecordingSummer::add(Recording &Input) {
  if (Input.StacksHoldOffsets)
    return makeFileError(Input.path(),
                         "its stacks hold file offsets, not addresses",
                         "pass the perf.data file itself");
  if (Error E = addMappedFiles(Input))
    return E;
  Expected<BinarySet> Binaries = makeSet();
  if (!Binaries)
    return Binaries.takeError();
  AddressSpaces Spaces(Input, *Binaries);
  SampleResolver Addresses(Spaces);
  Set = &*Binaries;
  Resolver = &Addresses;
  Places.clear();
  IsCall.clear();

  bool AnyMapped = false;
  Input.forEachSample(1, [&](unsigned, const Sample &S) {
    if (S.OfOtherEvent)
      return;
    Resolver->enter(S);
    AnyMapped = AnyMapped || isMapped(S.IP);
    addStack(S);
    addBranches(S);
  });
  if (!AnyMapped)
    return makeFileError(Input.path(),
                         "not a trace, or one with no sample in known code",
                         "pass an XRay trace, a gmon file, a sample profile or "
                         "a recording; 'perf script' needs --show-mmap-events");
  if (Input.IsCutShort || Input.MalformedSamples)
    reportWarning(Input.path() +
                  ": it is incomplete or damaged, so some samples are missing");
  return Error::success();
}

Expected<CallGraph> RecordingSummer::finish(size_t NumNamed) {
  ArrayRef Named = ArrayRef(Modules).take_front(NumNamed);
  if (NumNamed && none_of(Named, [](const Module &M) { return M.WasSampled; }))
    return makeFileError(Named.front().File->path(), "no sample is in it",
                         "pass the build that was recorded");
  CallGraph &Graph = Builder.Graph;
  if (all_of(Graph.Stacks, [](const auto &Frame) {
        return Frame.Parent == CallGraph::Outside;
      })) {
    Graph.Stacks.clear();
    propagateCosts(Graph);
  } else {
    Builder.sumStacks();
  }
  return withoutUnusedFunctions(std::move(Graph));
}

Expected<CallGraph>
pgo::callGraphFromRecordings(std::vector<std::unique_ptr<MemoryBuffer>> Files,
                             ArrayRef<std::string> Binaries) {
  RecordingSummer Summer;
  for (StringRef Path : Binaries)
    if (Error E = Summer.addModule(Path))
      return E;
  for (std::unique_ptr<MemoryBuffer> &File : Files) {
    auto Input = openRecording(std::move(File));
    if (!Input)
      return Input.takeError();
    if (Error E = Summer.add(**Input))
      return E;
  }
  return Summer.finish(Binaries.size());
}
