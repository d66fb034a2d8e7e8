#pragma once

#include "gpu-tidy/analysis/syntax/SyntaxTree.h"

#include <cstdint>

namespace clang::gputidy {

/// What the surrounding code does with an expression that names storage.
struct LValueUse {
  enum class Kind : std::uint8_t {
    None,
    Read,
    Write,
    Update,  ///< Read, then written.
    Capture, ///< By reference, in a lambda.
    Address, ///< A pointer or reference to it is made.
    Unknown, ///< By syntax that is not listed, so any of these.
  };
  bool mayTakeAddress() const { return kind == Kind::Address || kind == Kind::Unknown; }

  Kind kind = Kind::None;
  /// The part that is used: `a[i].x` when the storage named was `a`.
  const Expr *lvalue = nullptr;
  /// The node at which it happens.
  const Stmt *at = nullptr;
};

/// `a`, `p[i]`, `*p`, `p->x` or a call that returns a reference, but not a part of one of these.
bool namesStorage(const Expr &expr);

/// Works in templates too, where Clang has not yet marked which operands are read.
LValueUse useOf(const Expr &storage, const SyntaxTree &tree);

/// When `part` is a member, element or component of an object, or the object cast or in
/// parentheses, that object. Null when `part` is reached through a pointer.
const Expr *objectOf(const Expr &part);

/// The pointer that `expr` follows: `p` in `p[i]`, `*p` and `p->x`.
const Expr *pointerOf(const Expr &expr);

} // namespace clang::gputidy
