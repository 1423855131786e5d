// Compresses data to LZ4 frames, and decompresses them. The numbers are pairs
// of a level and its rounds. From level 3 on, the library uses LZ4 HC.

#include "input.h"
#include <lz4frame.h>

static void unpack(const char *Packed, size_t Size, char *Out, size_t Room) {
  LZ4F_dctx *Context;
  require(!LZ4F_createDecompressionContext(&Context, LZ4F_VERSION),
          "start decompressing");
  require(!LZ4F_decompress(Context, Out, &Room, Packed, &Size, NULL),
          "decompress");
  LZ4F_freeDecompressionContext(Context);
}

int main(int Argc, char **Argv) {
  Input In = readInput(Argc, Argv);
  LZ4F_preferences_t Options = LZ4F_INIT_PREFERENCES;
  Options.frameInfo.blockSizeID = LZ4F_max1MB;
  Options.frameInfo.blockMode = LZ4F_blockIndependent;
  Options.frameInfo.contentChecksumFlag = LZ4F_contentChecksumEnabled;
  size_t Room = LZ4F_compressFrameBound(In.Size, &Options);
  char *Packed = malloc(Room), *Unpacked = malloc(In.Size);
  uint64_t Sum = 0;
  while (hasNumber(&In)) {
    Options.compressionLevel = nextNumber(&In);
    size_t Size = 0;
    for (int Round = nextNumber(&In); Round > 0; --Round) {
      Size = LZ4F_compressFrame(Packed, Room, In.Data, In.Size, &Options);
      require(!LZ4F_isError(Size), "compress");
      unpack(Packed, Size, Unpacked, In.Size);
    }
    require(!memcmp(In.Data, Unpacked, In.Size), "get the data back");
    Sum = mixBytes(Sum, Packed, Size);
  }
  printSum(Sum);
}
