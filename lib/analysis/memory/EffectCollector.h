#pragma once

#include "gpu-tidy/analysis/memory/EffectsCache.h"
#include "gpu-tidy/target/Intrinsics.h"

namespace clang::gputidy {

/// Fills a FunctionEffects from the syntax tree, one node at a time.
class EffectCollector {
public:
  EffectCollector(const FunctionDecl &function, EffectsCache &cache, FunctionEffects &result)
      : function(function), cache(cache), result(result) {}

  void visit(const Stmt &node);

private:
  void visitStorage(const Expr &storage);
  void visitDeclaration(const DeclStmt &declaration);
  void visitOperator(const Expr &expr);
  void visitCall(const CallSite &call);
  void visitIntrinsic(const CallExpr &call, Intrinsic intrinsic);
  void visitCallee(const CallSite &call, const CallSummary &summary);
  void addPointerArguments(const CallExpr &call);
  void addUnknown(const Stmt &node);
  void add(Access access);
  void add(const Stmt &node, Effect effects, unsigned cost = 0);

  const FunctionDecl &function;
  EffectsCache &cache;
  FunctionEffects &result;
};

} // namespace clang::gputidy
