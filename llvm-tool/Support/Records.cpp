//===- Records.cpp - Scratch files of keys and values ---------------------===//

#include "Support/Records.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace llvm::pgo;

static constexpr char EndOfRecord = '\x1e', BetweenFields = '\x1f';

Error pgo::readRecords(const Twine &Path,
                       function_ref<void(const Record &)> Take) {
  auto File = readFile(Path);
  if (!File)
    return File.takeError();
  for (StringRef Text : split((*File)->getBuffer(), EndOfRecord)) {
    SmallVector<StringRef> Fields;
    Text.split(Fields, BetweenFields);
    if (StringRef Key = Fields.front().trim(); !Key.empty())
      Take({Key, ArrayRef(Fields).drop_front()});
  }
  return Error::success();
}

RecordWriter &RecordWriter::add(StringRef Key) {
  if (!Text.empty())
    Text += {EndOfRecord, '\n'};
  Text += Key;
  return *this;
}

RecordWriter &RecordWriter::operator<<(StringRef Value) {
  Text.append(1, BetweenFields).append(Value);
  return *this;
}

RecordWriter &RecordWriter::operator<<(const std::vector<std::string> &Values) {
  for (StringRef Value : Values)
    *this << Value;
  return *this;
}

Error RecordWriter::save(const Twine &Path) const {
  return writeFileIfChanged(Path, Text);
}
