// Parses square SVG drawings, one on each line, and rasterizes them. The
// numbers are the sizes to draw each at, in pixels.

#include "input.h"
#include <math.h>

#define NANOSVG_IMPLEMENTATION
#define NANOSVGRAST_IMPLEMENTATION
#include <nanosvg.h>
#include <nanosvgrast.h>

int main(int Argc, char **Argv) {
  Input In = readInput(Argc, Argv);
  NSVGrasterizer *Rasterizer = nsvgCreateRasterizer();
  uint64_t Sum = 0;
  while (hasNumber(&In)) {
    int Side = nextNumber(&In), Stride = Side * 4;
    unsigned char *Pixels = malloc(Side * Stride);
    for (char *Line = In.Data, *End; (End = strchr(Line, '\n'));
         Line = End + 1) {
      // The parser writes into its text.
      char *Text = strndup(Line, End - Line);
      NSVGimage *Drawing = nsvgParse(Text, "px", 96);
      require(Drawing && Drawing->shapes, "parse");
      nsvgRasterize(Rasterizer, Drawing, 0, 0, Side / Drawing->width, Pixels,
                    Side, Side, Stride);
      Sum = mixBytes(Sum, Pixels, Side * Stride);
      nsvgDelete(Drawing);
      free(Text);
    }
    free(Pixels);
  }
  nsvgDeleteRasterizer(Rasterizer);
  printSum(Sum);
}
