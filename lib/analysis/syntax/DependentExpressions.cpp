#include "gpu-tidy/analysis/syntax/DependentExpressions.h"

#include "gpu-tidy/analysis/syntax/SyntaxTree.h"

namespace clang::gputidy {

DependentExpressions::DependentExpressions(const FunctionDecl &pattern) {
  SyntaxTree tree(pattern, SyntaxTree::Lambdas::Enter);
  for (const Stmt *node : tree.nodes())
    if (const auto *expr = dyn_cast<Expr>(node); expr && expr->isInstantiationDependent())
      isTypeDependent[placeOf(*expr)] |= expr->isTypeDependent();
}

} // namespace clang::gputidy
