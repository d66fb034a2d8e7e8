#include "gpu-tidy/analysis/syntax/DependentExpressions.h"

#include "gpu-tidy/analysis/syntax/SyntaxTree.h"

#include "clang/AST/ExprCXX.h"

namespace clang::gputidy {

DependentExpressions::DependentExpressions(const FunctionDecl &pattern) {
  SyntaxTree tree(pattern, SyntaxTree::Lambdas::Enter);
  for (const Stmt *node : tree.nodes()) {
    if (const auto *expr = dyn_cast<Expr>(node); expr && expr->isInstantiationDependent())
      isTypeDependent[placeOf(*expr)] |= expr->isTypeDependent();
    expandsCode |=
        isa<CXXFoldExpr, PackExpansionExpr>(node) &&
        llvm::any_of(tree.nodesIn(*node), [](const Stmt *part) {
          const auto *name = dyn_cast<DeclRefExpr>(part);
          return name && isa<VarDecl>(name->getDecl()) && !name->getDecl()->isParameterPack();
        });
  }
}

} // namespace clang::gputidy
