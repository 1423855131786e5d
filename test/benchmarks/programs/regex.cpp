// Counts the matches of some patterns in a text, with std::regex. The input is
// the patterns, an empty line, and the text.

#include <cstdio>
#include <fstream>
#include <regex>

int main(int Argc, char **Argv) try {
  if (Argc != 2)
    return 2;
  std::ifstream Input(Argv[1]);
  std::vector<std::regex> Patterns;
  std::string Line;
  while (std::getline(Input, Line) && !Line.empty())
    Patterns.emplace_back(Line);

  long Matches = 0;
  while (std::getline(Input, Line))
    for (const std::regex &Pattern : Patterns)
      Matches += std::distance(
          std::sregex_iterator(Line.begin(), Line.end(), Pattern), {});
  std::printf("%ld\n", Matches);
} catch (...) {
  return 1;
}
