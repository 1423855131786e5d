// Compresses a file with libbz2, and expands it again.

#include "driver.h"
#include <bzlib.h>
#include <string.h>

int main(int Argc, char **Argv) {
  size_t Size;
  char *Text = readInput(Argc, Argv, &Size);
  unsigned PackedSize = Size + Size / 100 + 600, CopySize = Size;
  char *Packed = malloc(PackedSize), *Copy = malloc(Size);
  int Failed =
      BZ2_bzBuffToBuffCompress(Packed, &PackedSize, Text, Size, 9, 0, 0) ||
      BZ2_bzBuffToBuffDecompress(Copy, &CopySize, Packed, PackedSize, 0, 0) ||
      CopySize != Size || memcmp(Text, Copy, Size);
  if (!Failed)
    printf("%u %lx\n", PackedSize, checksum(0, Packed, PackedSize));
  free(Copy);
  free(Packed);
  free(Text);
  return Failed;
}
