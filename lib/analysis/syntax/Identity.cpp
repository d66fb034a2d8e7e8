#include "gpu-tidy/analysis/syntax/Identity.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

namespace clang::gputidy {
namespace {

/// Adds what Clang's profile leaves out: it knows a parameter only by its position, a template
/// argument or a macro only by its value, and not every node's type.
class Distinctions : public ConstDynamicRecursiveASTVisitor {
public:
  Distinctions(llvm::FoldingSetNodeID &identity, const SourceManager &sources)
      : identity(identity), sources(sources) {}

  bool VisitDeclRefExpr(const DeclRefExpr *name) override {
    identity.AddPointer(name->getDecl()->getCanonicalDecl());
    return true;
  }

  bool VisitSubstNonTypeTemplateParmExpr(const SubstNonTypeTemplateParmExpr *argument) override {
    identity.AddPointer(argument->getParameter());
    return true;
  }

  bool VisitSubstTemplateTypeParmType(const SubstTemplateTypeParmType *argument) override {
    identity.AddPointer(argument->getReplacedParameter());
    return true;
  }

  bool VisitTypedefType(const TypedefType *alias) override {
    identity.AddPointer(alias->getDecl());
    return true;
  }

  bool VisitExpr(const Expr *expr) override {
    identity.AddPointer(expr->getType().isNull()
                            ? nullptr
                            : expr->getType()->getCanonicalTypeUnqualified().getTypePtr());
    if (isa<IntegerLiteral, FloatingLiteral>(expr) &&
        sources.isMacroBodyExpansion(expr->getExprLoc()))
      identity.AddInteger(sources.getSpellingLoc(expr->getExprLoc()).getRawEncoding());
    return true;
  }

private:
  llvm::FoldingSetNodeID &identity;
  const SourceManager &sources;
};

} // namespace

llvm::FoldingSetNodeID identityOf(const Expr &expr, const ASTContext &context) {
  llvm::FoldingSetNodeID identity;
  expr.Profile(identity, context, true);
  Distinctions(identity, context.getSourceManager()).TraverseStmt(&expr);
  return identity;
}

} // namespace clang::gputidy
