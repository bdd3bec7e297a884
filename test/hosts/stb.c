// A real library gives the same output, and at -O0 the same call counts as
// clang's own profiling.
// RUN: %clang -O0 -fprofile-instr-generate -mllvm -system-headers-coverage %s -lm -o %t.reference
// RUN: env LLVM_PROFILE_FILE=%t.profraw %t.reference > %t.expected
// RUN: env JITSCOPE_OPTIONS='min-size=0;blocks' %clang -O0 %s %profiled -lm -o %t.O0
// RUN: env JITSCOPE_OUTPUT=%t.jitscope %t.O0 | diff - %t.expected
// RUN: llvm-profdata merge --text %t.profraw -o %t.proftext
// RUN: %python %S/Inputs/compare_counts.py %t.proftext %t.jitscope | FileCheck %s
// RUN: %clang -O2 -g %s %profiled -lm -o %t.O2
// RUN: env JITSCOPE_OUTPUT=%t.jitscope %t.O2 | diff - %t.expected

// CHECK: {{[1-9][0-9]+}} functions and {{[0-9]+}} calls agree

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
// clang inlines the vector intrinsics even at -O0, after it has counted them.
#define STBI_NO_SIMD
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

enum { Side = 128, Channels = 3 };

static unsigned char Encoded[1 << 20];
static int EncodedSize;

static void append(void *Unused, void *Data, int Size) {
  (void)Unused;
  for (int I = 0; I < Size; ++I)
    Encoded[EncodedSize++] = ((unsigned char *)Data)[I];
}

static void decode(void) {
  int Width, Height, Stored;
  unsigned char *Pixels = stbi_load_from_memory(Encoded, EncodedSize, &Width,
                                                &Height, &Stored, Channels);
  unsigned Hash = 0;
  for (int I = 0; I < Width * Height * Channels; ++I)
    Hash = Hash * 31 + Pixels[I];
  printf("%d bytes, hash %08x\n", EncodedSize, Hash);
  stbi_image_free(Pixels);
  EncodedSize = 0;
}

int main(void) {
  static unsigned char Image[Side * Side * Channels];
  for (unsigned I = 0; I < sizeof(Image); ++I)
    Image[I] = (I * I / 977) ^ (I / 64);
  stbi_write_png_to_func(append, 0, Side, Side, Channels, Image, 0);
  decode();
  stbi_write_jpg_to_func(append, 0, Side, Side, Channels, Image, 80);
  decode();
  return 0;
}
