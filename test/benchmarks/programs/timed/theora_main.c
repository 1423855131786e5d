// Encodes 4:2:0 frames as Theora, and decodes each packet. The numbers are the
// width, the height and the quality, from 0 to 63.

#include "input.h"
#include <theora/theoradec.h>
#include <theora/theoraenc.h>

static th_dec_ctx *makeDecoder(th_enc_ctx *Encoder) {
  th_info Info;
  th_comment Written, Read;
  th_setup_info *Setup = NULL;
  th_info_init(&Info);
  th_comment_init(&Written);
  th_comment_init(&Read);
  for (ogg_packet Packet;
       th_encode_flushheader(Encoder, &Written, &Packet) > 0;)
    require(th_decode_headerin(&Info, &Read, &Setup, &Packet) > 0,
            "read a header");
  return th_decode_alloc(&Info, Setup);
}

static uint64_t decode(uint64_t Sum, th_dec_ctx *Decoder, ogg_packet *Packet) {
  th_ycbcr_buffer Frame;
  require(th_decode_packetin(Decoder, Packet, NULL) >= 0, "decode");
  th_decode_ycbcr_out(Decoder, Frame);
  for (th_img_plane *Plane = Frame; Plane != Frame + 3; ++Plane)
    for (int Y = 0; Y < Plane->height; ++Y)
      Sum = mixBytes(Sum, Plane->data + Y * Plane->stride, Plane->width);
  return mix(Sum, Packet->bytes);
}

int main(int Argc, char **Argv) {
  Input In = readInput(Argc, Argv);
  th_info Info;
  th_info_init(&Info);
  int Width = Info.frame_width = Info.pic_width = nextNumber(&In);
  int Height = Info.frame_height = Info.pic_height = nextNumber(&In);
  Info.quality = nextNumber(&In);
  Info.pixel_fmt = TH_PF_420;
  Info.fps_numerator = 25;
  Info.fps_denominator = 1;
  th_enc_ctx *Encoder = th_encode_alloc(&Info);
  require(Encoder != NULL, "start encoding");
  th_dec_ctx *Decoder = makeDecoder(Encoder);

  uint64_t Sum = 0;
  unsigned char *Next = (unsigned char *)In.Data, *End = Next + In.Size;
  while (Next < End) {
    th_ycbcr_buffer Frame;
    for (int I = 0; I < 3; ++I) {
      int Columns = I ? Width / 2 : Width, Rows = I ? Height / 2 : Height;
      Frame[I] = (th_img_plane){Columns, Rows, Columns, Next};
      Next += Columns * Rows;
    }
    require(!th_encode_ycbcr_in(Encoder, Frame), "encode");
    for (ogg_packet Packet;
         th_encode_packetout(Encoder, Next == End, &Packet) > 0;)
      Sum = decode(Sum, Decoder, &Packet);
  }
  printSum(Sum);
}
