#pragma once

#include "clang/AST/Expr.h"

#include <cstdint>
#include <optional>
#include <string>

namespace clang::gputidy {

/// One component of `threadIdx`, `blockIdx`, `blockDim` or `gridDim`.
struct ThreadIndex {
  enum class Kind : std::uint8_t { Thread, Block, BlockSize, GridSize };
  Kind kind = Kind::Thread;
  unsigned axis = 0;

  std::int64_t lowest() const;
  std::int64_t highest() const;
  std::string spelling() const;
};

/// Recognises the expression in every SDK's spelling.
std::optional<ThreadIndex> threadIndexOf(const Expr &expr);

/// HIP 5 gives each component a class of its own, which converts to `unsigned`.
std::optional<ThreadIndex> threadIndexOfType(QualType type);

} // namespace clang::gputidy
