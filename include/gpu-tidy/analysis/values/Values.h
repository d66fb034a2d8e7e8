#pragma once

#include "gpu-tidy/analysis/flow/Definitions.h"
#include "gpu-tidy/analysis/values/Evaluator.h"

namespace clang::gputidy {

/// The values of one device function, by the versions of its variables and of memory.
class Values final : public Evaluator {
public:
  Values(const FunctionDecl &function, Objects &objects, const FunctionEffects &effects,
         const FlowGraph &flow, Definitions &definitions)
      : Evaluator(function.getASTContext()), function(function), objects(objects), effects(effects),
        flow(flow), definitions(definitions) {}

  Polynomial valueAt(const VarDecl &variable, Position position);
  /// For an lvalue that the function may only bind a reference to.
  Polynomial valueAt(const Expr &lvalue, Position position);
  Polynomial addressOf(const Expr &lvalue) override;
  Polynomial addressOf(const Access &access);
  /// Likewise, with a symbol for where a call's reference leads, as in `matrix(i, j)`.
  Polynomial addressThroughCall(const Access &access);
  using Evaluator::sizeOf;
  std::optional<Integer> sizeOf(const Access &access) const;

private:
  struct Place {
    Origin origin;
    Polynomial address;
    QualType type;
    const Expr *spelling;
  };

  Polynomial heldBy(const Expr &lvalue) override;
  Polynomial heldBefore(const UnaryOperator &step) override;
  Polynomial storedIn(const Expr &lvalue) override;
  Polynomial addressOfThis(const CXXThisExpr &self) override;
  Position positionOf(const Expr &expr) override { return flow.positionOf(expr); }

  Polynomial computeAddress(const Expr &lvalue);
  Polynomial addressOf(const VarDecl &variable);
  /// For the name of a `const` local, its initializer: a short cut past the versions.
  const Expr *onlyValueOf(const Expr &name) const;
  Polynomial read(const Expr &lvalue, Position position);
  Polynomial contentsOf(const Place &place, Position position);
  /// Moves `version` back past the writes to other parts of the object.
  Polynomial latestStoreTo(const Place &place, Integer size, Version &version);
  Polynomial contentsOfVariable(const Place &place, const Version &version);
  Polynomial storedBy(const Access &write);
  Polynomial agreedOnEntry(const Place &place, const CFGBlock &join);

  const FunctionDecl &function;
  Objects &objects;
  const FunctionEffects &effects;
  const FlowGraph &flow;
  Definitions &definitions;
  Memo addresses;
  std::map<std::pair<Origin, const CFGBlock *>, Polynomial> joined;
};

} // namespace clang::gputidy
