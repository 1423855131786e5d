// Parses an XML document in pieces with expat, with and without namespaces.

#include "driver.h"
#include <expat.h>
#include <string.h>

struct Totals {
  size_t Elements, Attributes, Links, Text, Depth, Deepest;
};

static void start(void *Data, const char *Name, const char **Attributes) {
  struct Totals *T = Data;
  ++T->Elements;
  if (++T->Depth > T->Deepest)
    T->Deepest = T->Depth;
  for (; *Attributes; Attributes += 2) {
    ++T->Attributes;
    T->Links += !strcmp(*Attributes, "href");
  }
}

static void end(void *Data, const char *Name) {
  --((struct Totals *)Data)->Depth;
}

static void text(void *Data, const char *Text, int Size) {
  ((struct Totals *)Data)->Text += Size;
}

int main(int Argc, char **Argv) {
  size_t Size, Piece = 16384;
  char *Document = readInput(Argc, Argv, &Size);
  struct Totals T = {0};
  for (int Round = 0; Round < 14; ++Round) {
    XML_Parser Parser =
        Round % 2 ? XML_ParserCreateNS(NULL, '|') : XML_ParserCreate(NULL);
    XML_SetHashSalt(Parser, Round + 1);
    XML_SetUserData(Parser, &T);
    XML_SetElementHandler(Parser, start, end);
    XML_SetCharacterDataHandler(Parser, text);
    for (size_t At = 0; At < Size; At += Piece) {
      int Last = Size - At <= Piece;
      if (!XML_Parse(Parser, Document + At, Last ? Size - At : Piece, Last))
        return 1;
    }
    XML_ParserFree(Parser);
  }
  printf("%zu %zu %zu %zu %zu\n", T.Elements, T.Attributes, T.Links, T.Text,
         T.Deepest);
  free(Document);
}
