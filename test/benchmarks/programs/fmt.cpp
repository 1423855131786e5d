// Formats a series of records with header-only {fmt}, by each of the format
// strings in a file.

#define FMT_HEADER_ONLY
#include <fmt/format.h>
#include <fstream>
#include <vector>

int main(int Argc, char **Argv) try {
  if (Argc != 2)
    return 2;
  std::ifstream Input(Argv[1]);
  std::vector<std::string> Formats;
  for (std::string Line; std::getline(Input, Line);)
    Formats.push_back(Line);

  const char *Names[] = {"north", "south-west", "up", "a rather long name"};
  uint64_t State = Formats.size(), Hash = 0;
  fmt::memory_buffer Out;
  for (int Round = 0; Round < 3000; ++Round) {
    for (const std::string &Format : Formats) {
      State = State * 6364136223846793005 + 1442695040888963407;
      Out.clear();
      fmt::format_to(fmt::appender(Out), fmt::runtime(Format),
                     static_cast<int>(State >> 44) - 9000, Names[State >> 62],
                     static_cast<double>(State >> 40) / 977,
                     State >> Round % 60);
      Hash = Hash * 31 + Out.size() + Out[Out.size() / 2];
    }
  }
  fmt::print("{}\n", Hash);
} catch (...) {
  return 1;
}
