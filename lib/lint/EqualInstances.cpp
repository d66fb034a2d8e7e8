#include "EqualInstances.h"

#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/target/DeviceCode.h"
#include "gpu-tidy/target/ThreadIndex.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

namespace clang::gputidy {
namespace {

/// The template's text, the node's type and its children say all that there is to say of it.
bool hasNoStateOfItsOwn(const Stmt &node) {
  return isa<CompoundStmt, NullStmt, ForStmt, WhileStmt, DoStmt, IfStmt, ReturnStmt, BreakStmt,
             ContinueStmt, ParenExpr, CastExpr, UnaryOperator, BinaryOperator, ConditionalOperator,
             ArraySubscriptExpr, CallExpr, SubstNonTypeTemplateParmExpr, FullExpr,
             MaterializeTemporaryExpr, InitListExpr, ImplicitValueInitExpr>(node);
}

class Profiler {
public:
  Profiler(const FunctionDecl &function, const SyntaxTree &tree) : function(function), tree(tree) {}

  std::optional<llvm::FoldingSetNodeID> run() {
    key.AddPointer(function.getTemplateInstantiationPattern());
    addType(function.getType());
    for (const ParmVarDecl *parameter : function.parameters())
      addType(parameter->getType());
    while (next < tree.nodes().size())
      if (!add(*tree.nodes()[next++]))
        return std::nullopt;
    return std::move(key);
  }

private:
  void addType(QualType type) { key.AddPointer(type.getCanonicalType().getAsOpaquePtr()); }

  bool addValue(const Expr &expr) {
    auto value = integerConstantOf(expr, function.getASTContext());
    if (value)
      value->Profile(key);
    return value.has_value();
  }

  bool addName(const ValueDecl &decl) {
    if (const auto *parameter = dyn_cast<ParmVarDecl>(&decl))
      key.AddInteger(parameter->getFunctionScopeIndex());
    else if (decl.getDeclContext() == &function)
      key.AddInteger(decl.getLocation().getRawEncoding());
    else
      key.AddPointer(&decl);
    return true;
  }

  bool addDeclarations(const DeclStmt &declaration) {
    for (const Decl *decl : declaration.decls()) {
      const auto *variable = dyn_cast<VarDecl>(decl);
      if (!variable)
        continue;
      addName(*variable);
      addType(variable->getType());
      key.AddInteger(variable->getMaxAlignment());
      const APValue *value = variable->isConstexpr() ? variable->evaluateValue() : nullptr;
      if (value && value->isInt() && declaration.isSingleDecl()) {
        value->Profile(key);
        next = tree.regionOf(declaration).end;
      }
    }
    return true;
  }

  bool add(const Stmt &node) {
    key.AddInteger(node.getStmtClass());
    const auto *expr = dyn_cast<Expr>(&node);
    if (expr)
      addType(expr->getType());
    if (hasNoStateOfItsOwn(node))
      return true;
    if (const auto *name = dyn_cast<DeclRefExpr>(&node))
      return addName(*name->getDecl());
    if (const auto *member = dyn_cast<MemberExpr>(&node))
      return addName(*member->getMemberDecl());
    if (const auto *construct = dyn_cast<CXXConstructExpr>(&node))
      return addName(*construct->getConstructor());
    if (const auto *declaration = dyn_cast<DeclStmt>(&node))
      return addDeclarations(*declaration);
    if (isa<IntegerLiteral, CharacterLiteral, CXXBoolLiteralExpr, UnaryExprOrTypeTraitExpr>(node))
      return addValue(*expr);
    if (const auto *literal = dyn_cast<FloatingLiteral>(&node)) {
      literal->getValue().Profile(key);
      return true;
    }
    if (const auto *attributed = dyn_cast<AttributedStmt>(&node))
      return llvm::all_of(attributed->getAttrs(), [&](const Attr *it) {
        const auto *hint = dyn_cast<LoopHintAttr>(it);
        key.AddInteger(hint ? hint->getState() : 0);
        return hint && (!hint->getValue() || addValue(*hint->getValue()));
      });
    return expr && threadIndexOf(*expr);
  }

  const FunctionDecl &function;
  const SyntaxTree &tree;
  llvm::FoldingSetNodeID key;
  size_t next = 0;
};

} // namespace

std::optional<llvm::FoldingSetNodeID> instanceKeyOf(const FunctionDecl &function,
                                                    Program &program) {
  if (!function.isTemplateInstantiation() || isa<CXXMethodDecl>(function) || isKernel(function) ||
      !program.calls.callsTo(function).empty())
    return std::nullopt;
  return Profiler(function, program.trees.of(function)).run();
}

} // namespace clang::gputidy
