#include "gpu-tidy/analysis/syntax/CallSite.h"

#include "clang/AST/ExprCXX.h"

namespace clang::gputidy {

std::optional<CallSite> CallSite::of(const Stmt &stmt) {
  if (const auto *construct = dyn_cast<CXXConstructExpr>(&stmt))
    return CallSite{construct,
                    construct->getConstructor(),
                    nullptr,
                    {construct->getArgs(), construct->getNumArgs()}};
  const auto *call = dyn_cast<CallExpr>(&stmt);
  if (!call)
    return std::nullopt;
  CallSite site{call, call->getDirectCallee(), nullptr, {call->getArgs(), call->getNumArgs()}};
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(site.callee);
  if (const auto *member = dyn_cast<CXXMemberCallExpr>(call)) {
    site.object = member->getImplicitObjectArgument();
  } else if (isa<CXXOperatorCallExpr>(call) && method &&
             !method->isExplicitObjectMemberFunction()) {
    site.object = site.arguments.front();
    site.arguments = site.arguments.drop_front();
  }
  if (method && method->isVirtual())
    site.callee = nullptr;
  if (site.callee && site.callee->getDefinition())
    site.callee = site.callee->getDefinition();
  return site;
}

const Expr *CallSite::argumentFor(const ValueDecl &parameter) const {
  const auto *declared = dyn_cast<ParmVarDecl>(&parameter);
  if (!declared)
    return object;
  if (declared->getDeclContext() != callee)
    return nullptr;
  unsigned index = declared->getFunctionScopeIndex();
  return index < arguments.size() ? arguments[index] : nullptr;
}

} // namespace clang::gputidy
