#include "Folding.h"

#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/DeviceCode.h"

namespace clang::gputidy {

/// A builtin such as `__builtin_constant_p` can tell a constant, and so can a function that
/// computes one: it fuses nothing then.
static bool noticesConstants(const std::set<Origin> &folded, const Stmt &code,
                             FunctionFacts &facts) {
  return llvm::any_of(facts.tree.nodesIn(code), [&](const Stmt *node) {
    auto call = CallSite::of(*node);
    if (!call || !call->callee)
      return false;
    StringRef name = identifierOf(call->callee);
    if (name.ends_with("is_constant_evaluated") ||
        (isa<CallExpr>(node) && isUnevaluatedCall(*cast<CallExpr>(node))))
      return true;
    return ((call->callee->isConstexpr() && !isFromSystem(*call->callee)) ||
            (call->callee->getBuiltinID() != 0 && name.starts_with("__builtin_"))) &&
           llvm::any_of(facts.effects.accessesIn(*node),
                        [&](const Access &it) { return folded.contains(it.origin); });
  });
}

/// Clang would fold a product before it can be fused with an add, or fuse one that a condition kept
/// apart.
static bool decidesFusing(const std::set<Origin> &folded, const Stmt &code, FunctionFacts &facts) {
  auto isFolded = [&](const Access &it) { return folded.contains(it.origin); };
  return llvm::any_of(facts.tree.nodesIn(code), [&](const Stmt *node) {
    const auto *product = dyn_cast<Expr>(node);
    if (!product || !mayFuseWithAdd(*product, facts.tree))
      return false;
    ArrayRef<Access> reads = facts.effects.accessesIn(*product);
    auto isKnown = [&](const Access &it) {
      // A callee's accesses to several fields have no one type.
      return isFolded(it) || (it.origin.variable() && !it.type.isNull() &&
                              it.type.isConstQualified() && !isa<ParmVarDecl>(it.origin.decl));
    };
    // These can make a constant of what reads other variables too.
    auto chooses = [](const Stmt *it) {
      auto binary = binaryOf(*it);
      return isa<AbstractConditionalOperator, StmtExpr>(it) ||
             (binary && (BinaryOperator::isLogicalOp(binary->opcode) || binary->assigns() ||
                         binary->opcode == BO_Comma));
    };
    return llvm::any_of(reads, isFolded) &&
           (llvm::all_of(reads, isKnown) || llvm::any_of(facts.tree.nodesIn(*product), chooses));
  });
}

bool mayFoldDifferently(const Stmt &code, const std::set<Origin> &folded, FunctionFacts &facts) {
  return decidesFusing(folded, code, facts) || noticesConstants(folded, code, facts);
}

} // namespace clang::gputidy
