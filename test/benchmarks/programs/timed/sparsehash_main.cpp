// Numbers the words of a text, counts their pairs, and keeps the set of the
// triples in a sliding window. The numbers are the sizes of the windows.

#include "input.h"
#include <sparsehash/dense_hash_map>
#include <sparsehash/dense_hash_set>
#include <sparsehash/sparse_hash_map>
#include <string>
#include <vector>

static std::vector<uint32_t> numberWords(const char *Text) {
  static const char Separators[] = " \t\n(),;";
  google::dense_hash_map<std::string, uint32_t> Numbers;
  Numbers.set_empty_key("");
  std::vector<uint32_t> Words;
  while (*(Text += strspn(Text, Separators))) {
    std::string Word(Text, strcspn(Text, Separators));
    Text += Word.size();
    Words.push_back(Numbers.insert({Word, Numbers.size()}).first->second);
  }
  return Words;
}

/// The key of a run of words. Its top bit is clear.
static uint64_t keyOf(const uint32_t *Words, int Count) {
  uint64_t Key = Count;
  for (int I = 0; I < Count; ++I)
    Key = mix(Key, Words[I]);
  return Key >> 16;
}

static uint64_t countPairs(const std::vector<uint32_t> &Words) {
  google::sparse_hash_map<uint64_t, uint32_t> Counts;
  for (size_t I = 0; I + 2 <= Words.size(); ++I)
    ++Counts[keyOf(&Words[I], 2)];
  uint64_t Sum = 0;
  for (auto [Key, Count] : Counts)
    Sum += mix(Key, Count);
  return Sum;
}

static uint64_t countRepeats(const std::vector<uint32_t> &Words,
                             size_t Window) {
  google::dense_hash_set<uint64_t> Recent;
  Recent.set_empty_key(UINT64_MAX);
  Recent.set_deleted_key(UINT64_MAX - 1);
  uint64_t Repeats = 0;
  for (size_t I = 0; I + 3 <= Words.size(); ++I) {
    if (I >= Window)
      Recent.erase(keyOf(&Words[I - Window], 3));
    Repeats += !Recent.insert(keyOf(&Words[I], 3)).second;
  }
  return Repeats;
}

int main(int Argc, char **Argv) {
  Input In = readInput(Argc, Argv);
  uint64_t Sum = 0;
  while (hasNumber(&In)) {
    std::vector<uint32_t> Words = numberWords(In.Data);
    Sum =
        mix(mix(Sum, countPairs(Words)), countRepeats(Words, nextNumber(&In)));
  }
  printSum(Sum);
}
