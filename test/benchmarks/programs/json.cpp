// Parses, walks, converts and prints each line of a JSON Lines file, with
// nlohmann-json.

#include <cstdio>
#include <fstream>
#include <nlohmann/json.hpp>

using nlohmann::json;

static double weigh(const json &Value) {
  if (Value.is_number())
    return Value.get<double>();
  if (Value.is_string())
    return Value.get_ref<const std::string &>().size();
  double Sum = 1;
  if (Value.is_structured())
    for (const json &Child : Value)
      Sum += weigh(Child);
  return Sum;
}

int main(int Argc, char **Argv) try {
  if (Argc != 2)
    return 2;
  std::ifstream Input(Argv[1]);
  double Weight = 0;
  size_t Bytes = 0;
  for (std::string Line; std::getline(Input, Line);) {
    json Document = json::parse(Line);
    Weight += weigh(Document);
    if (json::from_cbor(json::to_cbor(Document)) != Document)
      return 1;
    Bytes += Document.dump(2).size();
  }
  std::printf("%.0f %zu\n", Weight, Bytes);
} catch (...) {
  return 1;
}
