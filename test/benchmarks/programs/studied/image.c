// Writes and reads a picture as JPEG and PNG, and resizes it, with stb. The
// parameters are its width, its height and the JPEG quality.

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#include "driver.h"
#include <stb/stb_image.h>
#include <stb/stb_image_resize.h>
#include <stb/stb_image_write.h>

struct File {
  unsigned char *Bytes;
  int Size;
};

static void append(void *Context, void *Data, int Size) {
  struct File *F = Context;
  memcpy(F->Bytes + F->Size, Data, Size);
  F->Size += Size;
}

/// Shaded patches of colour with some grain.
static void paint(unsigned char *Pixels, int Width, int Height) {
  for (int Patch = 0; Patch < 40; ++Patch) {
    int W = Patch ? 1 + randomBelow(Width / 3) : Width;
    int H = Patch ? 1 + randomBelow(Height / 3) : Height;
    int Left = randomBelow(Width - W), Top = randomBelow(Height - H);
    int Grain = 1 + randomBelow(12);
    int Colour[] = {randomBelow(150), randomBelow(150), randomBelow(150)};
    for (int Y = Top; Y < Top + H; ++Y)
      for (int X = Left; X < Left + W; ++X) {
        int Light = (X + 2 * Y) / 32 + randomBelow(Grain);
        for (int C = 0; C < 3; ++C)
          Pixels[(Y * Width + X) * 3 + C] = Colour[C] + Light;
      }
  }
}

int main(int Argc, char **Argv) {
  int Width, Height, Quality, Channels;
  readParameters(Argc, Argv, &Width, &Height, &Quality);
  size_t Size = (size_t)Width * Height * 3;
  unsigned char *Pixels = malloc(Size);
  paint(Pixels, Width, Height);
  struct File F = {malloc(2 * Size), 0};
  stbi_write_jpg_to_func(append, &F, Width, Height, 3, Pixels, Quality);
  unsigned char *Photo =
      stbi_load_from_memory(F.Bytes, F.Size, &Width, &Height, &Channels, 3);
  int W = Width * 2 / 3, H = Height * 2 / 3;
  stbir_resize_uint8(Photo, Width, Height, 0, Pixels, W, H, 0, 3);
  F.Size = 0;
  stbi_write_png_to_func(append, &F, W, H, 3, Pixels, 0);
  unsigned char *Copy =
      stbi_load_from_memory(F.Bytes, F.Size, &W, &H, &Channels, 4);
  printf("%d %lx\n", F.Size, checksum(0, Copy, (size_t)W * H * 4));
  stbi_image_free(Copy);
  stbi_image_free(Photo);
  free(F.Bytes);
  free(Pixels);
}
