#include "gpu-tidy/analysis/syntax/SyntaxTree.h"

#include "gpu-tidy/target/ThreadIndex.h"

#include "clang/AST/DeclCXX.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Builtins.h"

namespace clang::gputidy {

bool isUnevaluatedCall(const CallExpr &call) {
  unsigned id = call.getBuiltinCallee();
  return id == Builtin::BI__builtin_assume ||
         (id != 0 && call.isUnevaluatedBuiltinCall(call.getDirectCallee()->getASTContext()));
}

static Assumed readBy(const Stmt &node) {
  const auto *expr = dyn_cast<Expr>(&node);
  if (!expr || threadIndexOf(*expr) || isa<UnaryExprOrTypeTraitExpr>(expr))
    return Assumed::Constants;
  if (const VarDecl *variable = isa<DeclRefExpr>(expr) ? variableOf(*expr) : nullptr) {
    if (variable->getType().isConstQualified())
      return Assumed::Constants;
    return variable->hasLocalStorage() && !variable->getType()->isReferenceType() ? Assumed::Locals
                                                                                  : Assumed::Memory;
  }
  if (isa<CallExpr>(expr) ||
      (expr->isGLValue() && !isa<ParenExpr, DeclRefExpr, ImplicitCastExpr>(expr)))
    return Assumed::Memory;
  Assumed most = Assumed::Constants;
  for (const Stmt *child : node.children())
    most = child ? std::max(most, readBy(*child)) : most;
  return most;
}

Assumed assumedBy(const CallExpr &call) {
  return call.getBuiltinCallee() == Builtin::BI__builtin_assume ? readBy(*call.getArg(0))
                                                                : Assumed::Constants;
}

static bool isTakenWhole(const Stmt &stmt) {
  if (const auto *call = dyn_cast<CallExpr>(&stmt); call && isUnevaluatedCall(*call))
    return true;
  const auto *expr = dyn_cast<Expr>(&stmt);
  return expr && (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, PseudoObjectExpr>(expr) ||
                  threadIndexOf(*expr));
}

bool isLoad(const Stmt *node) {
  const auto *cast = dyn_cast_or_null<ImplicitCastExpr>(node);
  return cast && cast->getCastKind() == CK_LValueToRValue;
}

SyntaxTree::SyntaxTree(const FunctionDecl &function, Lambdas lambdas, size_t likelySize)
    : numbering(likelySize) {
  entries.reserve(likelySize + 1);

  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
    for (const CXXCtorInitializer *initializer : constructor->inits())
      add(*initializer->getInit(), lambdas);
  if (const Stmt *body = function.getBody())
    add(*body, lambdas);
  entries.emplace_back();
}

// Iterative, because generated code holds expressions deeper than any stack.
void SyntaxTree::add(const Stmt &root, Lambdas lambdas) {
  struct Level {
    unsigned number;
    Stmt::const_child_iterator next;
    Stmt::const_child_iterator end;
  };
  SmallVector<Level, 32> open;
  auto enter = [&](const Stmt &stmt, const Stmt *parent) {
    auto number = static_cast<unsigned>(nodes().size());
    if (!numbering.add(stmt))
      return;
    entries.push_back({parent ? open.back().number : NoParent});
    lambdaSeen |= isa<LambdaExpr>(stmt);
    if (const auto *declaration = dyn_cast<DeclStmt>(&stmt))
      for (const Decl *decl : declaration->decls())
        declarations[decl] = declaration;
    if (isa<CallExpr, CXXConstructExpr>(stmt))
      callNodes.push_back(&stmt);
    if (const auto *test = dyn_cast<BinaryOperator>(&stmt);
        test && test->isComparisonOp() && test->getLHS()->getType()->isPointerType())
      testNodes.push_back(test);
    if (const auto *name = dyn_cast<DeclRefExpr>(&stmt); name && !isLoad(parent))
      nameNodes.push_back(name);
    bool isWhole = isTakenWhole(stmt);
    if (isWhole)
      wholeNodes.push_back(cast<Expr>(&stmt));
    Stmt::const_child_range children = stmt.children();
    // A node's descendants lie just before it, in memory that has long left the processor's cache.
    for (int distance : {256, 512})
      __builtin_prefetch(reinterpret_cast<const char *>(&stmt) - distance);
    open.push_back({number, isWhole ? children.end() : children.begin(), children.end()});
    deepest = std::max<unsigned>(deepest, open.size());
  };
  for (enter(root, nullptr); !open.empty();) {
    Level &level = open.back();
    if (level.next == level.end) {
      entries[open.pop_back_val().number].end = nodes().size();
      continue;
    }
    const Stmt *parent = nodes()[level.number];
    const Stmt *child = *level.next++;
    const auto *lambda = lambdas == Lambdas::Skip ? dyn_cast<LambdaExpr>(parent) : nullptr;
    if (child && !(lambda && child == lambda->getBody()))
      enter(*child, parent);
  }
}

const SyntaxTree &SyntaxTrees::of(const FunctionDecl &function) {
  std::unique_ptr<SyntaxTree> &tree = trees[&function];
  if (!tree) {
    size_t &size = latestSizes[function.getLocation()];
    tree = std::make_unique<SyntaxTree>(function, SyntaxTree::Lambdas::Skip, size);
    size = tree->nodes().size();
  }
  return *tree;
}

ArrayRef<const Stmt *> SyntaxTree::nodesIn(Region region) const {
  return nodes().slice(region.begin, region.end - region.begin);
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

bool SyntaxTree::hasSideEntrance() const {
  if (!sideEntrance)
    sideEntrance = llvm::any_of(nodes(), [&](const Stmt *node) {
      if (!isa<SwitchCase>(node))
        return isa<LabelStmt>(node);
      const Stmt *outer = parentOf(*node);
      return !isa<SwitchCase, SwitchStmt>(outer) &&
             !(isa<CompoundStmt>(outer) && isa_and_nonnull<SwitchStmt>(parentOf(*outer)));
    });
  return *sideEntrance;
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

const NamedDecl *namedBy(const Stmt &node) {
  if (const auto *reference = dyn_cast<DeclRefExpr>(&node))
    return reference->getDecl();
  const auto *member = dyn_cast<MemberExpr>(&node);
  return member ? member->getMemberDecl() : nullptr;
}

const VarDecl *variableOf(const Expr &expr) {
  const auto *reference = dyn_cast<DeclRefExpr>(&written(expr));
  return reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
}

} // namespace clang::gputidy
