// Reads a JSON list of records on each line, gathers them by author, and writes
// a report on each list to a stream. The number is that of the rounds.

#include "input.h"
#include <json/json.h>
#include <sstream>

static Json::Value gather(const Json::Value &Records) {
  Json::Value Report;
  for (const Json::Value &Record : Records) {
    if (!Record.isMember("user")) {
      Report["places"].append(Record["properties"]);
      continue;
    }
    Json::Value &Author = Report["authors"][Record["user"]["name"].asString()];
    Author["likes"] = Author.get("likes", 0).asInt() + Record["likes"].asInt();
    Author["posts"].append(Record);
    for (const Json::Value &Tag : Record["tags"])
      Report["tags"]["#" + Tag.asString()].append(Record["id"]);
  }
  return Report;
}

int main(int Argc, char **Argv) {
  Input In = readInput(Argc, Argv);
  Json::CharReaderBuilder Reader;
  uint64_t Sum = 0;
  for (int Round = nextNumber(&In); Round > 0; --Round) {
    std::istringstream Lines(In.Data);
    for (std::string Line, Errors; std::getline(Lines, Line);) {
      std::istringstream Document(Line);
      Json::Value Records;
      require(Json::parseFromStream(Reader, Document, &Records, &Errors),
              "parse");
      std::ostringstream Out;
      Out << Records.size() << " records\n" << gather(Records) << '\n';
      std::string Text = Out.str();
      Sum = mixBytes(Sum, Text.data(), Text.size());
    }
  }
  printSum(Sum);
}
