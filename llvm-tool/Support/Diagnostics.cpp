//===- Diagnostics.cpp - Errors, warnings and notes -----------------------===//

#include "Support/Diagnostics.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

static constexpr StringLiteral ToolName = "llvm-pgo";

namespace {
class RemediableError : public ErrorInfo<RemediableError> {
public:
  static char ID;

  RemediableError(const Twine &Cause, const Twine &Remedy)
      : Cause(Cause.str()), Remedy(Remedy.str()) {}

  void log(raw_ostream &OS) const override { OS << Cause; }
  std::error_code convertToErrorCode() const override {
    return inconvertibleErrorCode();
  }
  StringRef remedy() const { return Remedy; }

private:
  std::string Cause;
  std::string Remedy;
};
} // namespace

char RemediableError::ID;

Error pgo::makeError(const Twine &Cause, const Twine &Remedy) {
  return make_error<RemediableError>(Cause, Remedy);
}

Error pgo::makeFileError(const Twine &Path, const Twine &Cause,
                         const Twine &Remedy) {
  return makeError(Path + ": " + Cause, Remedy);
}

static StringRef remedyOf(const ErrorInfoBase &Info) {
  return Info.isA<RemediableError>()
             ? static_cast<const RemediableError &>(Info).remedy()
             : "";
}

std::string pgo::explain(Error E) {
  std::string Text;
  handleAllErrors(std::move(E), [&](const ErrorInfoBase &Info) {
    Text += (Info.message() + "\n" + remedyOf(Info) + "\n").str();
  });
  return Text;
}

void pgo::reportError(Error E) {
  handleAllErrors(std::move(E), [](const ErrorInfoBase &Info) {
    WithColor::error(errs(), ToolName) << Info.message() << '\n';
    reportNote(remedyOf(Info));
  });
}

void pgo::reportWarning(const Twine &Message, const Twine &Remedy) {
  WithColor::warning(errs(), ToolName) << Message << '\n';
  reportNote(Remedy);
}

void pgo::reportNote(const Twine &Message) {
  std::string Text = Message.str();
  if (!Text.empty())
    WithColor::note(errs(), ToolName) << Text << '\n';
}

void pgo::reportProgress(const Twine &Message) {
  errs() << (ToolName + ": " + Message + "\n").str();
}
