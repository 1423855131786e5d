// Sorts the lines of C++ headers into kinds and writes an index of their words,
// with the standard library and Boost's string algorithms.

#include "driver.h"
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fstream>
#include <iomanip>
#include <map>
#include <memory>
#include <set>
#include <sstream>
#include <unordered_map>
#include <vector>

namespace {
struct Line {
  virtual ~Line() = default;
  virtual std::string key(const std::string &Word) const { return Word; }
  std::vector<std::string> Words;
};
struct Directive : Line {};
struct Comment : Line {
  std::string key(const std::string &Word) const override {
    return boost::to_lower_copy(Word);
  }
};
struct Documentation : Comment {};
} // namespace

static std::shared_ptr<Line> parse(const std::string &Text) {
  std::shared_ptr<Line> Result;
  if (boost::starts_with(Text, "///"))
    Result = std::make_shared<Documentation>();
  else if (boost::starts_with(Text, "//"))
    Result = std::make_shared<Comment>();
  else if (boost::starts_with(Text, "#"))
    Result = std::make_shared<Directive>();
  else
    Result = std::make_shared<Line>();
  std::istringstream Stream(Text);
  for (std::string Word; Stream >> Word;)
    Result->Words.push_back(Word);
  return Result;
}

int main(int Argc, char **Argv) try {
  if (Argc != 2)
    return 2;
  std::ifstream Input(Argv[1]);
  std::vector<std::shared_ptr<Line>> Lines;
  for (std::string Text; std::getline(Input, Text);)
    Lines.push_back(parse(boost::trim_copy(Text)));

  std::map<std::string, std::set<size_t>> Index;
  std::unordered_map<std::string, int> Prose;
  for (size_t I = 0; I < Lines.size(); ++I)
    for (const std::string &Word : Lines[I]->Words)
      if (auto Remark = std::dynamic_pointer_cast<Comment>(Lines[I]))
        ++Prose[Remark->key(Word)];
      else if (!dynamic_cast<Directive *>(Lines[I].get()))
        Index[Lines[I]->key(Word)].insert(I);

  std::vector<std::pair<int, std::string>> Ranked;
  Ranked.reserve(Prose.size());
  for (const auto &[Word, Count] : Prose)
    Ranked.emplace_back(-Count, Word);
  std::sort(Ranked.begin(), Ranked.end());
  std::ostringstream Out;
  for (const auto &[Count, Word] : Ranked)
    Out << std::setw(8) << -Count << ' ' << Word << '\n';
  for (const auto &[Word, Places] : Index) {
    Out << Word << ':';
    for (size_t Place : Places)
      Out << ' ' << Place;
    Out << '\n';
  }
  std::string Report = Out.str();
  std::printf("%zu %lx\n", Report.size(),
              checksum(0, Report.data(), Report.size()));
} catch (...) {
  return 1;
}
