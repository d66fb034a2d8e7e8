#include "gpu-tidy/analysis/SyntaxTree.h"

#include "gpu-tidy/target/ThreadIndex.h"

#include "clang/AST/DeclCXX.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace clang::gputidy {

static SmallVector<const Stmt *> evaluatedChildren(const Stmt &stmt, SyntaxTree::Lambdas lambdas) {
  SmallVector<const Stmt *> children;
  const auto *expr = dyn_cast<Expr>(&stmt);
  if (expr && (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, PseudoObjectExpr>(expr) ||
               threadIndexOf(*expr)))
    return children;
  const auto *lambda = dyn_cast<LambdaExpr>(&stmt);
  for (const Stmt *child : stmt.children())
    if (child && !(lambda && lambdas == SyntaxTree::Lambdas::Skip && child == lambda->getBody()))
      children.push_back(child);
  return children;
}

SyntaxTree::SyntaxTree(const FunctionDecl &function, Lambdas lambdas) {
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
    for (const CXXCtorInitializer *initializer : constructor->inits())
      add(*initializer->getInit(), lambdas);
  if (const Stmt *body = function.getBody())
    add(*body, lambdas);
}

// Iterative, because generated code holds expressions deeper than any stack.
void SyntaxTree::add(const Stmt &root, Lambdas lambdas) {
  struct Step {
    const Stmt *stmt;
    const Stmt *parent;
    bool leaving;
  };
  SmallVector<Step> steps = {{&root, nullptr, false}};
  unsigned level = 0;
  while (!steps.empty()) {
    Step step = steps.pop_back_val();
    auto next = static_cast<unsigned>(order.size());
    if (step.leaving) {
      entries[step.stmt].region.end = next;
      --level;
      continue;
    }
    if (!entries.try_emplace(step.stmt, Entry{step.parent, {next, next}}).second)
      continue;
    order.push_back(step.stmt);
    deepest = std::max(deepest, ++level);
    if (const auto *declaration = dyn_cast<DeclStmt>(step.stmt))
      for (const Decl *decl : declaration->decls())
        declarations[decl] = declaration;
    steps.push_back({step.stmt, nullptr, true});
    SmallVector<const Stmt *> children = evaluatedChildren(*step.stmt, lambdas);
    for (const Stmt *child : llvm::reverse(children))
      steps.push_back({child, step.stmt, false});
  }
}

ArrayRef<const Stmt *> SyntaxTree::nodesIn(Region region) const {
  return nodes().slice(region.begin, region.end - region.begin);
}

bool SyntaxTree::contains(Region region, const Stmt &stmt) const {
  auto found = entries.find(&stmt);
  return found != entries.end() && region.contains(found->second.region.begin);
}

static const Expr *unwrappedOnce(const Expr &expr) {
  if (const auto *paren = dyn_cast<ParenExpr>(&expr))
    return paren->getSubExpr();
  if (const auto *cast = dyn_cast<ImplicitCastExpr>(&expr))
    return cast->getSubExpr();
  if (const auto *full = dyn_cast<FullExpr>(&expr))
    return full->getSubExpr();
  if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(&expr))
    return temporary->getSubExpr();
  if (const auto *bound = dyn_cast<CXXBindTemporaryExpr>(&expr))
    return bound->getSubExpr();
  const auto *construct = dyn_cast<CXXConstructExpr>(&expr);
  if (construct && construct->getNumArgs() == 1 && construct->getParenOrBraceRange().isInvalid() &&
      construct->getConstructor()->isCopyOrMoveConstructor() &&
      construct->getConstructor()->isDefaulted())
    return construct->getArg(0);
  return nullptr;
}

const Expr &written(const Expr &expr) {
  const Expr *inner = unwrappedOnce(expr);
  return inner ? written(*inner) : expr;
}

const Stmt *SyntaxTree::userOf(const Expr &expr) const {
  const Stmt *parent = parentOf(expr);
  while (isa_and_nonnull<Expr>(parent) && unwrappedOnce(*cast<Expr>(parent)))
    parent = parentOf(*parent);
  return parent;
}

const Expr &SyntaxTree::withParentheses(const Expr &expr) const {
  const auto *paren = dyn_cast_or_null<ParenExpr>(parentOf(expr));
  return paren ? withParentheses(*paren) : expr;
}

const Stmt *loopBodyOf(const Stmt &stmt) {
  if (const auto *loop = dyn_cast<ForStmt>(&stmt))
    return loop->getBody();
  if (const auto *loop = dyn_cast<WhileStmt>(&stmt))
    return loop->getBody();
  if (const auto *loop = dyn_cast<DoStmt>(&stmt))
    return loop->getBody();
  if (const auto *loop = dyn_cast<CXXForRangeStmt>(&stmt))
    return loop->getBody();
  return nullptr;
}

bool SyntaxTree::isStatement(const Stmt &stmt) const {
  const Stmt *parent = parentOf(stmt);
  if (!parent)
    return false;
  if (isa<CompoundStmt>(parent))
    return !isa_and_nonnull<StmtExpr>(parentOf(*parent));
  if (const auto *branch = dyn_cast<IfStmt>(parent))
    return &stmt == branch->getThen() || &stmt == branch->getElse();
  if (const auto *label = dyn_cast<SwitchCase>(parent))
    return &stmt == label->getSubStmt();
  return isa<LabelStmt>(parent) || &stmt == loopBodyOf(*parent);
}

const Stmt *SyntaxTree::statementOf(const Stmt &stmt) const {
  const Stmt *current = &stmt;
  while (current && !isStatement(*current))
    current = parentOf(*current);
  return current;
}

const VarDecl *variableOf(const Expr &expr) {
  const auto *reference = dyn_cast<DeclRefExpr>(&written(expr));
  return reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
}

} // namespace clang::gputidy
