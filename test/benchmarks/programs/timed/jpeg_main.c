// Encodes an RGB picture as JPEG, and decodes it. The numbers are its width and
// height, and then pairs of a quality and whether the file is progressive.

#include "input.h"
#include <jpeglib.h>

static unsigned long encode(Input *In, int Width, int Height,
                            unsigned char **File) {
  struct jpeg_error_mgr Errors;
  struct jpeg_compress_struct Encoder = {.err = jpeg_std_error(&Errors)};
  unsigned long Size = 0;
  jpeg_create_compress(&Encoder);
  jpeg_mem_dest(&Encoder, File, &Size);
  Encoder.image_width = Width;
  Encoder.image_height = Height;
  Encoder.input_components = 3;
  Encoder.in_color_space = JCS_RGB;
  jpeg_set_defaults(&Encoder);
  jpeg_set_quality(&Encoder, nextNumber(In), TRUE);
  if (nextNumber(In))
    jpeg_simple_progression(&Encoder);
  jpeg_start_compress(&Encoder, TRUE);
  while (Encoder.next_scanline < Encoder.image_height) {
    JSAMPROW Row = (JSAMPROW)In->Data + Encoder.next_scanline * Width * 3;
    jpeg_write_scanlines(&Encoder, &Row, 1);
  }
  jpeg_finish_compress(&Encoder);
  jpeg_destroy_compress(&Encoder);
  return Size;
}

static uint64_t decode(uint64_t Sum, const unsigned char *File, size_t Size) {
  struct jpeg_error_mgr Errors;
  struct jpeg_decompress_struct Decoder = {.err = jpeg_std_error(&Errors)};
  jpeg_create_decompress(&Decoder);
  jpeg_mem_src(&Decoder, File, Size);
  jpeg_read_header(&Decoder, TRUE);
  jpeg_start_decompress(&Decoder);
  size_t Stride = Decoder.output_width * Decoder.output_components;
  JSAMPROW Row = malloc(Stride);
  while (Decoder.output_scanline < Decoder.output_height) {
    jpeg_read_scanlines(&Decoder, &Row, 1);
    Sum = mixBytes(Sum, Row, Stride);
  }
  free(Row);
  jpeg_finish_decompress(&Decoder);
  jpeg_destroy_decompress(&Decoder);
  return Sum;
}

int main(int Argc, char **Argv) {
  Input In = readInput(Argc, Argv);
  int Width = nextNumber(&In), Height = nextNumber(&In);
  uint64_t Sum = 0;
  while (hasNumber(&In)) {
    unsigned char *File = NULL;
    size_t Size = encode(&In, Width, Height, &File);
    Sum = decode(mix(Sum, Size), File, Size);
    free(File);
  }
  printSum(Sum);
}
