//===- InlineAssembly.cpp - Assembly that may be moved and repeated -------===//

#include "Driver/InlineAssembly.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace llvm::pgo;

static bool isInName(char C) { return isAlnum(C) || C == '_' || C == '.'; }

/// AArch64 has no sign that tells its registers and keywords from symbols.
static bool isAArch64Keyword(StringRef Name) {
  static const Regex Keyword(
      "^([wxbhsdqv][0-9]{1,2}(\\.[0-9]*[bhsdq])?|[wx]zr|[la]s[lr]|ror|"
      "[su]xt[bhwx]|eq|ne|[cv][cs]|h[is]|l[oset]|g[et]|mi|pl|sy|ish(ld|st)?|"
      "p(ld|st)l[123](keep|strm)|cnt[a-z]+_el0|\\.[0-9]*[bhsdq])$");
  return Keyword.match(Name);
}

static bool isSelfContainedStatement(StringRef Rest) {
  bool HasMnemonic = false;
  while (!(Rest = Rest.ltrim()).empty()) {
    if (Rest.consume_front("${")) { // An operand with a modifier.
      auto [Operand, After] = Rest.split('}');
      if (Operand.starts_with(":"))
        return false;
      Rest = After;
      continue;
    }
    bool IsRegister = Rest.consume_front("%");
    StringRef Name = Rest.take_while(isInName);
    if (Name.empty()) {
      // A quote, or a byte that is not ASCII, may begin a symbol.
      if (Rest.empty() || Rest[0] == '"' || !isASCII(Rest[0]))
        return false;
      Rest = Rest.drop_front();
      continue;
    }
    Rest = Rest.drop_front(Name.size());
    if (IsRegister) {
      // These switch stacks, read the frame, or find the thread's variables.
      if (is_contained({"rsp", "esp", "rbp", "ebp", "fs", "gs"}, Name.lower()))
        return false;
    } else if (isDigit(Name[0])) {
      continue;
    } else if (HasMnemonic) {
      if (!isAArch64Keyword(Name))
        return false;
    } else if (Rest.ltrim().starts_with(":") || Rest.ltrim().starts_with("=") ||
               (Name[0] == '.' &&
                !is_contained({".p2align", ".align", ".balign", ".byte"},
                              Name))) {
      return false;
    } else {
      HasMnemonic = !is_contained(
          {"lock", "rep", "repe", "repz", "repne", "repnz"}, Name);
    }
  }
  return true;
}

bool pgo::isSelfContainedAssembly(StringRef Text) {
  // "$(a$|b$)" gives a text for each syntax, and the first is ours.
  std::string Chosen;
  for (StringRef Part : split(Text, "$(")) {
    auto [Choices, After] = Part.split("$)");
    Chosen.append(Choices.split("$|").first).append(After);
  }
  SmallVector<StringRef> Statements;
  SplitString(Chosen, Statements, "\n;");
  return all_of(Statements, [](StringRef Statement) {
    // On AArch64, the sign of a comment also stands right before a number.
    return Statement.ltrim().starts_with("#") ||
           isSelfContainedStatement(Statement.split("# ").first);
  });
}
