//===- Graphviz.cpp - Writing for Graphviz, and running it ----------------===//

#include "Report/Graphviz.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/ScratchDirectory.h"
#include "Support/UTF8.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"
#include <cmath>

using namespace llvm;
using namespace llvm::pgo;

std::string pgo::dotLabel(StringRef Name, bool InRecord) {
  constexpr size_t Limit = 40;
  std::string Text = asUTF8(Name.take_front(Limit));
  if (Name.size() > Limit)
    Text += "...";
  std::string Label;
  for (char C : Text) {
    if (C == '&')
      Label += "&amp;";
    else if (C == '<')
      Label += "&lt;";
    else if (C == '>')
      Label += "&gt;";
    else if (StringRef(InRecord ? "\"\\{|}" : "\"\\").contains(C))
      Label += {'\\', C};
    else // XML has no way to write a control character.
      Label += uint8_t(C) < ' ' ? '?' : C;
  }
  return Label;
}

std::string pgo::heatColor(double Heat) {
  static constexpr uint32_t Stops[] = {0xfff7ec, 0xfee8c8, 0xfdd49e,
                                       0xfdbb84, 0xfc8d59, 0xef6548,
                                       0xd7301f, 0xb30000, 0x7f0000};
  constexpr size_t Last = std::size(Stops) - 1;
  double Position = std::clamp(Heat, 0.0, 1.0) * Last;
  size_t Low = std::min<size_t>(Position, Last - 1);

  // Blend hue, saturation and value. Red >= green >= blue at every stop, so
  // the hue is where green lies between the other two.
  double Hue = 0, Saturation = 0, Value = 0;
  for (size_t I : {Low, Low + 1}) {
    double Weight = 1 - std::abs(Position - I);
    double Red = Stops[I] >> 16, Green = Stops[I] >> 8 & 0xff,
           Blue = Stops[I] & 0xff;
    Hue += Weight * (Green - Blue) / (Red - Blue);
    Saturation += Weight * (Red - Blue) / Red;
    Value += Weight * Red;
  }
  double Blue = Value * (1 - Saturation);
  std::string Color = "#";
  for (double Channel : {Value, Blue + Hue * (Value - Blue), Blue})
    Color += utohexstr(std::lround(Channel), /*LowerCase=*/false, /*Width=*/2);
  return Color;
}

Expected<std::string> pgo::layOutAsSVG(StringRef DOT) {
  ErrorOr<std::string> Program = sys::findProgramByName("dot");
  if (!Program)
    return makeError("cannot find 'dot', which draws call graphs",
                     "install Graphviz");
  Expected<ScratchDirectory> Scratch = ScratchDirectory::createTemporary();
  if (!Scratch)
    return Scratch.takeError();
  std::string In = Scratch->path("graph.dot"), Out = Scratch->path("graph.svg");
  if (Error E = writeFileIfChanged(In, DOT))
    return E;
  if (sys::ExecuteAndWait(*Program, {*Program, "-Tsvg"}, std::nullopt,
                          {In, Out, std::nullopt}))
    return makeFileError(*Program, "it could not lay the graph out",
                         "show fewer functions");
  auto SVG = readFile(Out);
  if (!SVG)
    return SVG.takeError();
  return (*SVG)->getBuffer().str();
}
