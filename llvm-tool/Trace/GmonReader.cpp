//===- GmonReader.cpp - The gmon.out files of -pg programs ----------------===//
//
// After "gmon", a u32 version and 12 spare bytes come records, each after a tag
// of one byte (see <sys/gmon_out.h>):
//
//   0  histogram   u64 low, u64 high, u32 bins, u32 rate, 16 bytes that name
//                  the unit, then a u16 for each bin
//   1  arc         u64 from, u64 to, u32 count
//
//===----------------------------------------------------------------------===//

#include "Trace/GmonReader.h"
#include "Support/Diagnostics.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace llvm::pgo;

bool pgo::isGmonFile(StringRef Contents) {
  return Contents.starts_with("gmon");
}

/// Returns what is wrong, if anything but the end of the data is.
static StringRef readRecords(DataExtractor &Data, DataExtractor::Cursor &C,
                             GmonFile &Result) {
  enum Tag : uint8_t { HistogramTag, ArcTag };
  GmonFile::Histogram &H = Result.Samples;
  Data.skip(C, 4);
  if (Data.getU32(C) != 1)
    return "unsupported version of the gmon format";
  Data.skip(C, 12);
  while (C && !Data.eof(C)) {
    uint8_t Kind = Data.getU8(C);
    if (Kind == ArcTag) {
      Result.Arcs.push_back({Data.getU64(C), Data.getU64(C), Data.getU32(C)});
      continue;
    }
    if (Kind != HistogramTag)
      return "unknown kind of record";
    if (!H.Bins.empty())
      return "more than one histogram";
    H.Low = Data.getU64(C);
    H.High = Data.getU64(C);
    uint64_t NumBins = Data.getU32(C);
    H.SamplesPerSecond = Data.getU32(C);
    Data.skip(C, 16);
    StringRef Bins = Data.getBytes(C, 2 * NumBins);
    if (Bins.empty() || !H.SamplesPerSecond || H.High < H.Low ||
        H.High - H.Low < Bins.size())
      return "impossible histogram";
    H.Bins.resize(NumBins);
    for (size_t I = 0; I != NumBins; ++I)
      H.Bins[I] = support::endian::read16le(Bins.data() + 2 * I);
  }
  return H.Bins.empty() ? "no histogram" : "";
}

Expected<GmonFile> pgo::readGmonFile(MemoryBufferRef File) {
  StringRef Path = File.getBufferIdentifier();
  if (!isGmonFile(File.getBuffer()))
    return makeFileError(
        Path, "not a gmon file",
        "pass the gmon.out that a program built with -pg wrote");
  DataExtractor Data(File.getBuffer(), /*IsLittleEndian=*/true,
                     /*AddressSize=*/8);
  DataExtractor::Cursor C(0);
  GmonFile Result;
  StringRef Fault = readRecords(Data, C, Result);
  if (errorToBool(C.takeError()))
    Fault = "truncated record";
  if (!Fault.empty())
    return makeFileError(Path, Fault + " at offset " + Twine(C.tell()),
                         "the file is damaged, or not from a 64-bit "
                         "little-endian program: run the program again");
  return Result;
}
