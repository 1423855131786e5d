// Parses a JSON document on each line, looks through it, and writes it out
// again. The number is that of the rounds.

#include "input.h"
#include <rapidjson/document.h>
#include <rapidjson/prettywriter.h>
#include <rapidjson/stringbuffer.h>

using namespace rapidjson;

static uint64_t visit(uint64_t Sum, const Value &V) {
  if (V.IsObject()) {
    auto Id = V.FindMember("id");
    if (Id != V.MemberEnd() && Id->value.IsUint64())
      Sum = mix(Sum, Id->value.GetUint64());
    for (const auto &Member : V.GetObject())
      Sum = visit(Sum, Member.value);
  } else if (V.IsArray()) {
    for (const Value &Element : V.GetArray())
      Sum = visit(Sum, Element);
  } else if (V.IsString()) {
    Sum += V.GetStringLength();
  }
  return Sum;
}

template <typename WriterType>
static uint64_t write(uint64_t Sum, const Document &Parsed) {
  StringBuffer Text;
  WriterType Out(Text);
  Parsed.Accept(Out);
  return mixBytes(Sum, Text.GetString(), Text.GetSize());
}

int main(int Argc, char **Argv) {
  Input In = readInput(Argc, Argv);
  uint64_t Sum = 0;
  for (int Round = nextNumber(&In); Round > 0; --Round) {
    for (char *Line = In.Data, *End; (End = strchr(Line, '\n'));
         Line = End + 1) {
      Document Parsed;
      Parsed.Parse<kParseStopWhenDoneFlag>(Line);
      require(!Parsed.HasParseError(), "parse");
      Sum = visit(Sum, Parsed);
      Sum = Round % 3 ? write<Writer<StringBuffer>>(Sum, Parsed)
                      : write<PrettyWriter<StringBuffer>>(Sum, Parsed);
    }
  }
  printSum(Sum);
}
