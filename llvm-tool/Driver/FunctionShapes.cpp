//===- FunctionShapes.cpp - Checksums of functions' control flow ----------===//

#include "Driver/FunctionShapes.h"
#include "Analysis/Staleness.h"
#include "Driver/FunctionLists.h"
#include "Driver/Namesakes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"

using namespace llvm;
using namespace llvm::pgo;

void pgo::listShapesInIR(StringRef IR, Notes &To) {
  Notes Function;
  // The number of successors of each block that has any.
  std::string Shape;
  for (StringRef Line : split(IR, '\n')) {
    if (Line.starts_with("define ")) {
      Function = {};
      Shape.clear();
      listFunctionsInIR(Line, Function);
    } else if (Line == "}") {
      for (const std::string &Name : concat<std::string>(
               Function.Globals, Function.Locals, Function.Shared))
        To.Shapes.push_back(utostr(MD5Hash(Shape)) + " " + Name);
    } else if (size_t Successors = Line.count("label %")) {
      Shape += utostr(Successors);
    }
  }
}

void pgo::addShapes(Staleness &To, const Notes &File) {
  std::string Suffix = namesakeSuffix(File.Source);
  for (StringRef Entry : File.Shapes) {
    auto [Digits, Name] = Entry.split(' ');
    uint64_t Checksum = 0;
    to_integer(Digits, Checksum);
    To.addFunction(MD5Hash(Name), Checksum);
    To.addFunction(MD5Hash(Name.str() + Suffix), Checksum);
  }
}
