// Compresses data to the format of gzip, and streams it back. The numbers are
// pairs of a level and how often to decompress.

#include "input.h"
#include <zlib.h>

enum { GzipWindow = 16 + MAX_WBITS, ChunkSize = 1 << 15 };

static size_t pack(const Input *In, int Level, Bytef *Packed, size_t Room) {
  z_stream Stream = {.next_in = (Bytef *)In->Data,
                     .avail_in = In->Size,
                     .next_out = Packed,
                     .avail_out = Room};
  require(deflateInit2(&Stream, Level, Z_DEFLATED, GzipWindow, 8,
                       Z_DEFAULT_STRATEGY) == Z_OK,
          "start compressing");
  require(deflate(&Stream, Z_FINISH) == Z_STREAM_END, "compress");
  deflateEnd(&Stream);
  return Stream.total_out;
}

static uint64_t unpack(uint64_t Sum, Bytef *Packed, size_t Size) {
  z_stream Stream = {.next_in = Packed, .avail_in = Size};
  require(inflateInit2(&Stream, GzipWindow) == Z_OK, "start decompressing");
  for (int Status = Z_OK; Status != Z_STREAM_END;) {
    Bytef Chunk[ChunkSize];
    Stream.next_out = Chunk;
    Stream.avail_out = ChunkSize;
    Status = inflate(&Stream, Z_NO_FLUSH);
    require(Status == Z_OK || Status == Z_STREAM_END, "decompress");
  }
  inflateEnd(&Stream);
  return mix(mix(Sum, Stream.total_out), Stream.adler);
}

int main(int Argc, char **Argv) {
  Input In = readInput(Argc, Argv);
  size_t Room = compressBound(In.Size) + 32;
  Bytef *Packed = malloc(Room);
  uint64_t Sum = 0;
  while (hasNumber(&In)) {
    size_t Size = pack(&In, nextNumber(&In), Packed, Room);
    Sum = mixBytes(Sum, Packed, Size);
    for (int Reads = nextNumber(&In); Reads > 0; --Reads)
      Sum = unpack(Sum, Packed, Size);
  }
  printSum(Sum);
}
