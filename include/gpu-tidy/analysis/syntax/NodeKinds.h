// The lists of syntax that is known to be harmless. Whatever they lack gets no fix.
#pragma once

#include "gpu-tidy/analysis/syntax/SyntaxTree.h"

namespace clang::gputidy {

/// Each level allows what the ones before it do.
enum class Trust : std::uint8_t {
  /// It may hide a read or a write, or show one that never happens.
  None,
  /// Its effects are all in the syntax tree, or are taken to be anything.
  Understood,
  /// A second copy of its text, in the same scope, does what running it again does.
  Copyable,
  /// Its value depends on nothing but its operands and what it reads, wherever it stands.
  Movable,
};

/// For the node alone, without its children.
Trust trustIn(const Stmt &node);
/// The least of the statement's nodes.
Trust trustIn(const Stmt &stmt, const SyntaxTree &tree);

} // namespace clang::gputidy
