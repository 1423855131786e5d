// Encodes plucked strings as MP3 with LAME. The parameters are the seconds of
// sound, the samples a second and the kilobits a second.

#include "driver.h"
#include <lame.h>

enum { Strings = 4, Frames = 4096 };

/// A loop of noise that a filter wears down to a tone.
struct String {
  int Wave[512], Period, At;
};

static void pluck(struct String *S) {
  S->Period = 60 + randomBelow(400);
  S->At = 0;
  for (int I = 0; I < S->Period; ++I)
    S->Wave[I] = (int)randomBelow(14000) - 7000;
}

static int sound(struct String *S) {
  int Next = S->At + 1 < S->Period ? S->At + 1 : 0;
  int Level = S->Wave[S->At] = (S->Wave[S->At] + S->Wave[Next]) / 2;
  S->At = Next;
  return Level;
}

int main(int Argc, char **Argv) {
  int Seconds, Rate, Bitrate;
  readParameters(Argc, Argv, &Seconds, &Rate, &Bitrate);
  lame_t Encoder = lame_init();
  lame_set_in_samplerate(Encoder, Rate);
  lame_set_brate(Encoder, Bitrate);
  if (lame_init_params(Encoder) < 0)
    return 1;
  static struct String Band[Strings];
  static short Left[Frames], Right[Frames];
  static unsigned char Out[Frames * 4];
  uint64_t Sum = 0;
  for (int Done = 0; Done < Seconds * Rate; Done += Frames) {
    if (randomBelow(3) == 0)
      pluck(&Band[randomBelow(Strings)]);
    for (int I = 0; I < Frames; ++I) {
      int Middle = sound(&Band[0]) + sound(&Band[1]);
      Left[I] = Middle + sound(&Band[2]);
      Right[I] = Middle + sound(&Band[3]);
    }
    int Size =
        lame_encode_buffer(Encoder, Left, Right, Frames, Out, sizeof(Out));
    if (Size < 0)
      return 1;
    Sum = checksum(Sum, Out, Size);
  }
  printf("%lx\n",
         checksum(Sum, Out, lame_encode_flush(Encoder, Out, sizeof(Out))));
  return lame_close(Encoder);
}
