#include "gpu-tidy/program/SharedVariables.h"

#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"

namespace clang::gputidy {
namespace {

class SharedFinder : public ConstDynamicRecursiveASTVisitor {
public:
  SharedFinder() { ShouldVisitImplicitCode = ShouldVisitTemplateInstantiations = true; }

  bool VisitDeclRefExpr(const DeclRefExpr *name) override { return add(name->getDecl()); }
  bool VisitMemberExpr(const MemberExpr *member) override { return add(member->getMemberDecl()); }
  bool VisitCXXConstructExpr(const CXXConstructExpr *call) override {
    return add(call->getConstructor());
  }
  bool VisitExpr(const Expr *expr) override {
    const CXXRecordDecl *made =
        expr->isPRValue() && !expr->getType().isNull()
            ? expr->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl()
            : nullptr;
    return !made || !made->hasDefinition() || add(made->getDestructor());
  }

  bool add(const Decl *decl) {
    if (const auto *variable = dyn_cast_or_null<VarDecl>(decl);
        variable && isSharedVariable(*variable))
      variables.insert(variable);
    else if (variable && variable->isFileVarDecl())
      reached.insert(variable);
    if (const auto *function = dyn_cast_or_null<FunctionDecl>(decl);
        function && function->getDefinition())
      reached.insert(function->getDefinition());
    return true;
  }

  llvm::SetVector<const Decl *> reached;
  llvm::SetVector<const VarDecl *> variables;
};

} // namespace

llvm::SetVector<const VarDecl *> sharedVariablesOf(const FunctionDecl &function) {
  SharedFinder finder;
  finder.add(&function);
  for (size_t next = 0; next < finder.reached.size(); ++next)
    finder.TraverseDecl(finder.reached[next]);
  return std::move(finder.variables);
}

} // namespace clang::gputidy
