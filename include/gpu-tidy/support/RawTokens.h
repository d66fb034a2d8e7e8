#pragma once

#include "clang/Basic/LLVM.h"
#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace clang::gputidy {

struct TextToken {
  tok::TokenKind kind;
  StringRef text;
  unsigned offset;
  bool startsLine;
  bool isInDirective;
};

/// Lexes C++ that no compiler has been given, without its comments.
void forEachRawToken(StringRef text, llvm::function_ref<void(const TextToken &)> visit);

} // namespace clang::gputidy
