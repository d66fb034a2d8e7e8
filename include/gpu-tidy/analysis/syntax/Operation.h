#pragma once

#include "gpu-tidy/analysis/syntax/SyntaxTree.h"

#include <optional>

namespace clang::gputidy {

// One view of an operator, whether it is built in, not yet resolved in a template, a trivial
// assignment, or one of the SDK's operators on vectors and halves.

struct BinaryOperation {
  BinaryOperatorKind opcode;
  const Expr *left;
  const Expr *right;

  bool assigns() const { return BinaryOperator::isAssignmentOp(opcode); }
  /// The operator without its `=`: `+` for both `+` and `+=`.
  BinaryOperatorKind arithmetic() const;
};

struct UnaryOperation {
  UnaryOperatorKind opcode;
  const Expr *operand;

  bool steps() const { return UnaryOperator::isIncrementDecrementOp(opcode); }
};

std::optional<BinaryOperation> binaryOf(const Stmt &stmt);
std::optional<UnaryOperation> unaryOf(const Stmt &stmt);

/// What an assignment, increment or decrement changes; otherwise null.
const Expr *assignedBy(const Stmt &stmt);

/// The operands of a chain of `opcode`, such as the tests of `a && b && c`.
SmallVector<const Expr *> operandsOfChain(const Expr &expr, BinaryOperatorKind opcode);

/// A call or construction that only computes a value from values: an operator as above, a trivial
/// copy, or a conversion between the SDK's value types.
bool actsAsBuiltIn(const Stmt &call);

/// A floating-point product that the add or subtract around it may take into one rounding.
bool mayFuseWithAdd(const Expr &expr, const SyntaxTree &tree);

} // namespace clang::gputidy
