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
  bool VisitCallExpr(const CallExpr *call) override {
    return call->getDirectCallee() || call->isInstantiationDependent() ||
           isa<CXXPseudoDestructorExpr>(call->getCallee());
  }
  bool VisitCXXInheritedCtorInitExpr(const CXXInheritedCtorInitExpr *call) override {
    return add(call->getConstructor());
  }
  bool VisitCXXNewExpr(const CXXNewExpr *creation) override {
    return add(creation->getOperatorNew());
  }
  bool VisitCXXDestructorDecl(const CXXDestructorDecl *destructor) override {
    const CXXRecordDecl &record = *destructor->getParent();
    return llvm::all_of(
               record.bases(),
               [&](const CXXBaseSpecifier &it) { return addDestructorOf(it.getType()); }) &&
           llvm::all_of(record.fields(),
                        [&](const FieldDecl *it) { return addDestructorOf(it->getType()); });
  }
  bool VisitCXXDeleteExpr(const CXXDeleteExpr *deletion) override {
    return add(deletion->getOperatorDelete()) && addDestructorOf(deletion->getDestroyedType());
  }
  bool VisitExpr(const Expr *expr) override {
    return !expr->isPRValue() || addDestructorOf(expr->getType());
  }

  bool addDestructorOf(QualType type) {
    const CXXRecordDecl *made =
        type.isNull() ? nullptr : type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    return !made || !made->hasDefinition() || add(made->getDestructor());
  }

  /// False if it stands for code that cannot be followed.
  bool add(const Decl *decl) {
    if (const auto *variable = dyn_cast_or_null<VarDecl>(decl);
        variable && isSharedVariable(*variable))
      variables.insert(variable);
    else if (variable && variable->isFileVarDecl())
      reached.insert(variable);
    const auto *function = dyn_cast_or_null<FunctionDecl>(decl);
    if (!function)
      return true;
    if (const auto *method = dyn_cast<CXXMethodDecl>(function); method && method->isVirtual())
      return false;
    if (function->getDefinition())
      reached.insert(function->getDefinition());
    const FunctionDecl *pattern = function->getTemplateInstantiationPattern();
    return function->isDefined() || function->isImplicit() || function->isDefaulted() ||
           isFromSystem(*function) || (pattern && pattern->isDefined());
  }

  llvm::SetVector<const Decl *> reached;
  llvm::SetVector<const VarDecl *> variables;
};

} // namespace

std::optional<llvm::SetVector<const VarDecl *>> sharedVariablesOf(const FunctionDecl &function) {
  SharedFinder finder;
  finder.reached.insert(&function);
  for (size_t next = 0; next < finder.reached.size(); ++next)
    if (!finder.TraverseDecl(finder.reached[next]))
      return std::nullopt;
  return std::move(finder.variables);
}

} // namespace clang::gputidy
