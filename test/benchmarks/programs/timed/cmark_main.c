// Converts Markdown documents, with a form feed after each, to HTML and back to
// Markdown. The numbers are the rounds and the width of a line.

#include "input.h"
#include <cmark.h>

static uint64_t mixAndFree(uint64_t Sum, char *Text) {
  Sum = mixBytes(Sum, Text, strlen(Text));
  free(Text);
  return Sum;
}

static uint64_t mixHeadings(uint64_t Sum, cmark_node *Root) {
  cmark_iter *Walk = cmark_iter_new(Root);
  for (cmark_event_type Event;
       (Event = cmark_iter_next(Walk)) != CMARK_EVENT_DONE;) {
    cmark_node *Node = cmark_iter_get_node(Walk);
    if (Event == CMARK_EVENT_ENTER &&
        cmark_node_get_type(Node) == CMARK_NODE_HEADING)
      Sum = mix(Sum, cmark_node_get_start_line(Node));
  }
  cmark_iter_free(Walk);
  return Sum;
}

int main(int Argc, char **Argv) {
  Input In = readInput(Argc, Argv);
  int Rounds = nextNumber(&In), Width = nextNumber(&In);
  uint64_t Sum = 0;
  for (int Round = 0; Round < Rounds; ++Round) {
    int Options = Round % 2 ? CMARK_OPT_SMART : CMARK_OPT_DEFAULT;
    for (char *Text = In.Data, *End; (End = strchr(Text, '\f'));
         Text = End + 1) {
      cmark_node *Root = cmark_parse_document(Text, End - Text, Options);
      Sum = mixHeadings(Sum, Root);
      Sum = mixAndFree(Sum, cmark_render_html(Root, Options));
      if (Round % 4 == 0)
        Sum = mixAndFree(Sum, cmark_render_commonmark(Root, Options, Width));
      cmark_node_free(Root);
    }
  }
  printSum(Sum);
}
