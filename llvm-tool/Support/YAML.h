//===- YAML.h - Reading YAML with our diagnostics -------------------------===//

#ifndef LLVM_PGO_SUPPORT_YAML_H
#define LLVM_PGO_SUPPORT_YAML_H

#include "Support/Diagnostics.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLTraits.h"

namespace llvm::pgo {

/// Reads the first document of \p File into \p Value, which has YAML traits.
template <typename T>
Error readYAMLFile(const MemoryBuffer &File, T &Value, const Twine &Remedy) {
  auto KeepFirst = [](const SMDiagnostic &D, void *Context) {
    auto &Message = *static_cast<std::string *>(Context);
    if (Message.empty())
      Message = ("line " + Twine(D.getLineNo()) + ": " + D.getMessage()).str();
  };
  // The scanner reads the byte after its input.
  std::string Text = File.getBuffer().str(), Message;
  yaml::Input In(Text, nullptr, KeepFirst, &Message);
  In >> Value;
  if (In.error())
    return makeFileError(File.getBufferIdentifier(),
                         Message.empty() ? "no YAML document" : Message,
                         Remedy);
  return Error::success();
}

} // namespace llvm::pgo

#endif // LLVM_PGO_SUPPORT_YAML_H
