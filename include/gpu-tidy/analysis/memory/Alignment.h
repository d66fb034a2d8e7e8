#pragma once

#include "gpu-tidy/analysis/FunctionFacts.h"

namespace clang::gputidy {

/// In bytes.
constexpr Integer WidestAccess = 16;

enum class Alignment : std::uint8_t {
  /// The index says nothing for it, or the object is declared without it.
  Doubtful,
  /// It holds if the pointer parameter has it.
  Plausible,
  Proven,
};

/// It may lack its type's alignment, which a plain pointer to it would claim.
bool isPacked(const Expr &lvalue, const ASTContext &context);

/// Code that looks at the bits of an address has a path for those that are not aligned.
bool testsAlignment(const FunctionDecl &function, SyntaxTrees &trees);

/// Whether `address`, within `origin`, is a multiple of `bytes`.
Alignment alignmentOf(const Polynomial &address, Origin origin, Integer bytes,
                      FunctionFacts &facts);

} // namespace clang::gputidy
