#pragma once

#include "gpu-tidy/analysis/values/Operators.h"

namespace clang::gputidy {

/// Turns integer and pointer expressions into polynomials. A subclass says what variables and
/// memory hold.
class Evaluator : public Operators {
public:
  using Operators::Operators;
  virtual ~Evaluator() = default;

  /// Always known: at worst it is a symbol that stands for the expression.
  Polynomial valueOf(const Expr &expr);
  Polynomial valueOf(ThreadIndex index);
  /// For an expression that `valueOf` leaves opaque, since no proof could use its operator: that
  /// operator on its operands, for whoever knows them as numbers. Unknown for any other.
  Polynomial detailOf(const Expr &expr);
  virtual Polynomial addressOf(const Expr &lvalue) = 0;

  /// What the condition tests; nothing when it is not about integers or pointers.
  std::optional<Comparison> comparisonOf(const Expr &condition);

protected:
  static constexpr Limit Depth{200, "levels of an expression and its definitions"};

  /// A polynomial is too large to be a hash table's value, which moves as the table grows.
  class Memo {
  public:
    const Polynomial *find(const Expr &expr) const { return known.lookup(&expr); }
    Polynomial &operator[](const Expr &expr);

  private:
    llvm::DenseMap<const Expr *, Polynomial *> known;
    llvm::SpecificBumpPtrAllocator<Polynomial> memory;
  };

  // Each of these may answer "unknown".
  /// For an expression that is no operator and no constant.
  virtual Polynomial heldBy(const Expr &lvalue) = 0;
  /// Just before `++` or `--` changes its operand.
  virtual Polynomial heldBefore(const UnaryOperator &step) = 0;
  /// By the assignment or step whose operand this is.
  virtual Polynomial storedIn(const Expr &lvalue) = 0;
  virtual Polynomial addressOfThis(const CXXThisExpr &self) = 0;
  virtual Position positionOf(const Expr &expr) = 0;

  virtual Polynomial compute(const Expr &expr);
  /// Of an element, a member, a base or what a pointer leads to, from the address of the whole.
  Polynomial addressOfPart(const Expr &lvalue);
  Polynomial named(const NamedDecl &decl, std::optional<IntegerType> type = std::nullopt);
  Polynomial opaque(const Expr &expr, std::optional<IntegerType> type);

  Memo values;
  unsigned depth = 0;

private:
  Polynomial computeCast(const CastExpr &cast);
  Polynomial computeUnary(const UnaryOperator &unary);
  Polynomial computeBinary(const Expr &expr);
  Polynomial computeCall(const CallExpr &call);
  Polynomial computeChoice(const ConditionalOperator &choice);
};

} // namespace clang::gputidy
