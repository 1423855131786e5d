//===- DriverTest.cpp - Tests of what the driver makes of commands --------===//

#include "Driver/BuildCommand.h"
#include "Driver/InlineAssembly.h"
#include "Driver/Options.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace llvm::pgo;

TEST(InlineAssembly, AcceptsInstructionsOnOperands) {
  for (StringRef Text :
       {"", "pause", "rdtsc; shl $$32, %rdx", "lock; cmpxchgl $2, $1",
        "rep nop", "1: dec ${0:k}\n\tjnz 1b", "bswap $(${0:q}$|qword $0$)",
        ".p2align 5", "# a comment", "crc32cx ${0:w}, ${0:w}, $1", "dmb ish",
        "add x9, $0, $1, lsl #3", "mrs $0, cntvct_el0"})
    EXPECT_TRUE(isSelfContainedAssembly(Text)) << Text.str();
}

TEST(InlineAssembly, RefusesNamesAndTheStack) {
  for (StringRef Text :
       {"call helper", "movq table(%rip), $0", "again: jmp 1f",
        ".Lx${:uid}:", "size = 4", ".pushsection .probes", ".intel_syntax",
        "jmp \"a b\"", "nop\nbl helper", "lock addl $$1, count",
        "movq $0, %rsp", "mov sp, $0", "movq %fs:0, $0", "mrs $0, tpidr_el0"})
    EXPECT_FALSE(isSelfContainedAssembly(Text)) << Text.str();
}

TEST(Options, KnowsWhatSurvivesLTO) {
  auto Against = [](StringRef Flags) {
    return compileOptionAgainstLTO(splitResponseFile(Flags));
  };
  EXPECT_EQ(Against("-O2 -g -Wall -fPIC -fno-rtti -mavx2 -I -odd -c a.c"), "");
  EXPECT_EQ(
      Against("-O2 -Wa,--noexecstack -Xclang -include -Xclang /pch.h -c a.c"),
      "");
  EXPECT_EQ(Against("-c a.c"), "-O0");
  EXPECT_EQ(Against("-O3 -O1"), "-O1");
  for (std::string Option :
       {"-mllvm", "-Wa,-mrelax-relocations=no", "-mcmodel=large", "-ffast-math",
        "-fno-vectorize", "-fsanitize=address", "-gz", "-fnew", "-Xclang"})
    EXPECT_EQ(Against("-O2 " + Option), Option);
}

TEST(Options, FindsTheInputsOfALink) {
  LinkOptions Link(splitResponseFile(
      "a.o -o app -Wl,-rpath,/lib,--whole-archive,b.a -Wl,-soname c.so -l m"));
  std::vector<std::string> Inputs;
  for (const LinkWord &Word : Link.Words)
    if (Word.IsInput)
      Inputs.push_back(Word.Text);
  EXPECT_EQ(Inputs, (std::vector<std::string>{"a.o", "b.a"}));
  EXPECT_EQ(Link.AgainstLTO, "");
  EXPECT_EQ(optionToLeaveAlone({"-Xlinker", "-S", "-Xlinker", "-E"}), "");
  EXPECT_EQ(LinkOptions({"-Xlinker", "--wrap=f"}).AgainstLTO, "--wrap=f");
}
