#include "gpu-tidy/analysis/loops/LoopStart.h"

#include "gpu-tidy/analysis/syntax/Operation.h"

#include "clang/AST/StmtCXX.h"

namespace clang::gputidy {

std::optional<Starts> startsOf(const Loop &loop, FunctionFacts &facts) {
  Starts starts;
  auto add = [&](const VarDecl *variable, const Expr *value) {
    if (const auto *list = dyn_cast_or_null<InitListExpr>(value); list && list->getNumInits() == 1)
      value = list->getInit(0);
    return variable &&
           (variable->getType()->isScalarType() || variable->getType()->isDependentType()) &&
           facts.definitions.isPlainLocal(*variable) && (!value || facts.effects.isPure(*value)) &&
           starts.insert({variable, value}).second;
  };
  bool isPlain = !loop.init && !isa<CXXForRangeStmt>(loop.stmt);
  if (const auto *declaration = dyn_cast_or_null<DeclStmt>(loop.init))
    isPlain = llvm::all_of(declaration->decls(), [&](const Decl *decl) {
      const auto *variable = dyn_cast<VarDecl>(decl);
      return add(variable, variable ? variable->getInit() : nullptr);
    });
  else if (const auto *expr = dyn_cast_or_null<Expr>(loop.init))
    isPlain = llvm::all_of(operandsOfChain(*expr, BO_Comma), [&](const Expr *step) {
      auto assignment = binaryOf(written(*step));
      return assignment && assignment->opcode == BO_Assign &&
             add(variableOf(*assignment->left), assignment->right);
    });
  return isPlain ? std::optional(std::move(starts)) : std::nullopt;
}

} // namespace clang::gputidy
