//===- TuningFile.cpp - The result of a search, as text -------------------===//

#include "Loop/TuningFile.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace llvm::pgo;

std::string pgo::formatTuning(Mode Method, const Tuning &T) {
  std::string Text = ("mode " + nameOf(Method) + "\n").str();
  for (const Choice *C : T.Choices)
    Text += ("choice " + C->Name + "\n").str();
  for (const std::string &Position : T.Unpredictable)
    Text += "unpredictable " + Position + "\n";
  return Text;
}

/// Gives what is wrong with \p Line, or "".
static std::string parseLine(StringRef Line, std::optional<Mode> &Method,
                             Tuning &T) {
  auto [Key, Rest] = getToken(Line);
  StringRef Value = Rest.trim();
  if (Key.equals_insensitive("mode")) {
    if (Method)
      return "a second mode";
    Method = parseName<Mode>(Value.lower());
    if (!Method || Method == Mode::Tune)
      return ("'" + Value + "' is not instr, cs, autofdo or csspgo").str();
  } else if (Key.equals_insensitive("choice")) {
    const Choice *Found = findChoice(Value);
    if (!Found)
      return ("unknown choice '" + Value + "'").str();
    if (!is_contained(T.Choices, Found))
      T.Choices.push_back(Found);
  } else if (Key.equals_insensitive("unpredictable")) {
    static const Regex Position("^[^/]+:[0-9]+:[0-9]+$");
    if (!Position.match(Value))
      return ("'" + Value + "' is not <base name>:<line>:<column>").str();
    T.Unpredictable.push_back(Value.str());
  } else {
    return "expected 'mode', 'choice' or 'unpredictable'";
  }
  return "";
}

Error pgo::parseTuning(StringRef Text, StringRef Path, Mode &Method,
                       Tuning &T) {
  constexpr size_t MaxBytes = 1 << 18;
  StringRef Remedy = "correct the file, or delete it and search again";
  if (Text.size() > MaxBytes)
    return makeFileError(Path, "larger than 256 KiB", Remedy);
  if (Text.contains('\0'))
    return makeFileError(Path, "not UTF-8 text", Remedy);
  Text.consume_front("\xef\xbb\xbf");
  std::optional<Mode> Named;
  T = Tuning();
  for (unsigned Number = 1; !Text.empty(); ++Number) {
    StringRef Line = Text.substr(0, Text.find_first_of("\r\n"));
    Text = Text.substr(Line.size());
    Text = Text.substr(Text.starts_with("\r\n") ? 2 : 1);
    Line = Line.trim();
    if (Line.empty() || Line.starts_with("#"))
      continue;
    if (std::string Fault = parseLine(Line, Named, T); !Fault.empty())
      return makeFileError(Path + ":" + Twine(Number), Fault, Remedy);
  }
  if (!Named)
    return makeFileError(Path, "it names no mode", Remedy);
  Method = *Named;
  return Error::success();
}
