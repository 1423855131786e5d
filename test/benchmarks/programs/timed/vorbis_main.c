// Encodes 16-bit stereo sound as Vorbis, and decodes each packet. The numbers
// are the sampling rate and the quality, from 0 to 10.

#include "input.h"
#include <vorbis/vorbisenc.h>

typedef struct {
  vorbis_info Info;
  vorbis_comment Comment;
  vorbis_dsp_state State;
  vorbis_block Block;
} Codec;

static uint64_t decode(uint64_t Sum, Codec *Decoder, ogg_packet *Packet) {
  require(!vorbis_synthesis(&Decoder->Block, Packet), "decode");
  vorbis_synthesis_blockin(&Decoder->State, &Decoder->Block);
  float **Sound;
  int Count = vorbis_synthesis_pcmout(&Decoder->State, &Sound);
  for (int Channel = 0; Count && Channel < 2; ++Channel)
    Sum = mixBytes(Sum, Sound[Channel], Count * sizeof(float));
  vorbis_synthesis_read(&Decoder->State, Count);
  return mix(Sum, Packet->bytes);
}

int main(int Argc, char **Argv) {
  Input In = readInput(Argc, Argv);
  int Rate = nextNumber(&In), Quality = nextNumber(&In);
  static Codec Encoder, Decoder;
  vorbis_info_init(&Encoder.Info);
  require(!vorbis_encode_init_vbr(&Encoder.Info, 2, Rate, Quality / 10.f),
          "start encoding");
  vorbis_analysis_init(&Encoder.State, &Encoder.Info);
  vorbis_block_init(&Encoder.State, &Encoder.Block);
  ogg_packet Headers[3], Packet;
  vorbis_analysis_headerout(&Encoder.State, &Encoder.Comment, Headers,
                            Headers + 1, Headers + 2);
  vorbis_info_init(&Decoder.Info);
  for (int I = 0; I < 3; ++I)
    require(!vorbis_synthesis_headerin(&Decoder.Info, &Decoder.Comment,
                                       Headers + I),
            "read a header");
  vorbis_synthesis_init(&Decoder.State, &Decoder.Info);
  vorbis_block_init(&Decoder.State, &Decoder.Block);

  uint64_t Sum = 0;
  // An empty chunk ends the stream.
  for (size_t Left = In.Size / 4, Count = 1; Count; Left -= Count) {
    int16_t Chunk[1024][2];
    Count = Left < 1024 ? Left : 1024;
    memcpy(Chunk, In.Data + In.Size - Left * 4, Count * 4);
    float **Sound = vorbis_analysis_buffer(&Encoder.State, 1024);
    for (size_t I = 0; I < Count; ++I)
      for (int Channel = 0; Channel < 2; ++Channel)
        Sound[Channel][I] = Chunk[I][Channel] / 32768.f;
    vorbis_analysis_wrote(&Encoder.State, Count);
    while (vorbis_analysis_blockout(&Encoder.State, &Encoder.Block) == 1) {
      vorbis_analysis(&Encoder.Block, NULL);
      vorbis_bitrate_addblock(&Encoder.Block);
      while (vorbis_bitrate_flushpacket(&Encoder.State, &Packet))
        Sum = decode(Sum, &Decoder, &Packet);
    }
  }
  printSum(Sum);
}
