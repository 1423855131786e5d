//===- FilesTest.cpp - Tests of atomic output -----------------------------===//

#include "Support/Files.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace llvm::pgo;

TEST(Files, FailedWriteKeepsTheOldFile) {
  SmallString<128> Root;
  ASSERT_FALSE(sys::fs::createUniqueDirectory("files", Root));
  std::string Dir = (Root + "/100%").str(), Path = Dir + "/out";
  ASSERT_FALSE(sys::fs::create_directory(Dir));
  cantFail(writeFileIfChanged(Path, "old"));

  Error E = writeFile(Path, [](raw_ostream &OS) {
    OS << "half";
    return makeError("stopped");
  });
  EXPECT_EQ(toString(std::move(E)), "stopped");
  EXPECT_EQ(cantFail(readFile(Path))->getBuffer(), "old");

  // The directory can only be removed if no temporary file is left in it.
  EXPECT_FALSE(sys::fs::remove(Path));
  EXPECT_FALSE(sys::fs::remove(Dir));
  EXPECT_FALSE(sys::fs::remove(Root));
}
