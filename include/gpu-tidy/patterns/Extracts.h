#pragma once

#include "gpu-tidy/analysis/FunctionFacts.h"

namespace clang::gputidy {

/// One scalar taken out of something vector-like, and the one thing that is done to it.
struct Extract {
  /// `v.x`, `a[2]`, `p[i + 2]` or `(w >> 8) & 0xff`.
  const Expr *component = nullptr;
  /// The local that carries the component to its only use, if any.
  const VarDecl *carrier = nullptr;
  /// The operation or explicit cast; for an implicit conversion, its operand.
  const Expr *result = nullptr;
  /// Null for a conversion.
  const Expr *constant = nullptr;
  /// In components, elements or bits.
  Integer offset = 0;
};

/// Extracts from one vector that one vector operation could serve.
struct ExtractGroup {
  enum class Kind : std::uint8_t { Vector, Array, Memory, Bits };
  Kind kind = Kind::Vector;
  /// Nothing for a conversion.
  std::optional<BinaryOperatorKind> opcode;
  QualType resultType;
  /// The vector, array, pointer or word, as the first member spells it.
  const Expr *source = nullptr;
  /// For bit fields.
  Integer mask = 0;
  /// In source order.
  SmallVector<Extract, 4> members;
  Integer stride = 0;
  /// The vector operation can run just before this statement.
  const Stmt *place = nullptr;

  SmallVector<Extract, 4> inComponentOrder() const;
};

/// The groups of at least `fewest` evenly spaced components that have a place for their operation.
std::vector<ExtractGroup> findExtractGroups(FunctionFacts &facts, unsigned fewest);

} // namespace clang::gputidy
