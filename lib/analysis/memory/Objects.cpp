#include "gpu-tidy/analysis/memory/Objects.h"

#include "gpu-tidy/target/DeviceCode.h"

namespace clang::gputidy {

namespace {

using Kind = Origin::Kind;

bool isKernelArgument(Origin origin) {
  return origin.parameterOwner() && isKernel(*origin.parameterOwner());
}

bool isDynamicShared(const VarDecl &variable) {
  return isSharedVariable(variable) && variable.hasExternalStorage();
}

} // namespace

bool Objects::mayOutliveCall(Origin origin) {
  const auto *parameter = dyn_cast_or_null<ParmVarDecl>(origin.decl);
  return parameter && origin.parameterOwner() &&
         origin.parameterOwner()->getReturnType()->isRecordType() &&
         llvm::any_of(origin.parameterOwner()->decls(), llvm::IsaPred<CXXRecordDecl>);
}

/// A kernel may still run when the host's function has returned, and its promise has ended.
bool Objects::isRestrict(Origin origin) {
  return origin.kind == Kind::Pointee && origin.decl->getType().isRestrictQualified() &&
         !mayOutliveCall(origin) && !isHostVariable(*origin.decl);
}

Space Objects::spaceOf(Origin origin) {
  if (origin.isLocal() || origin.kind == Kind::Temporary)
    return Space::Private;
  if (const VarDecl *variable = origin.variable()) {
    if (isSharedVariable(*variable))
      return Space::Shared;
    return isReadOnlyVariable(*variable) ? Space::Constant : Space::Global;
  }
  return isKernelArgument(origin) ? Space::Global : Space::Unknown;
}

Space Objects::likelySpaceOf(Origin origin) {
  Space known = spaceOf(origin);
  return known == Space::Unknown ? callers.likelySpaceOf(origin) : known;
}

bool Objects::isProvablyApart(Origin a, Origin b) {
  if (const VarDecl *variable = a.variable()) {
    if (isReadOnlyVariable(*variable))
      return true;
    if (const VarDecl *other = b.variable())
      return !isDynamicShared(*variable) || !isDynamicShared(*other);
    if (!a.isLocal())
      return isSharedVariable(*variable) && b.kind == Kind::Pointee && isKernelArgument(b);
    // The host chose its pointers before a closure's copy of this variable existed.
    if (isHostVariable(*variable) && !variables.isCapturedByReference(*variable) &&
        (b.kind == Kind::Pointee || b.kind == Kind::Indirect) && isHostVariable(*b.decl))
      return true;
    // A parameter was chosen before the locals of its function, and of lambdas in it, existed.
    return !variables.isAddressTaken(*variable) ||
           (b.kind == Kind::Pointee && b.parameterOwner()->Encloses(variable->getDeclContext()));
  }
  if (!isRestrict(a))
    return false;
  // A lambda's parameter can be based on a `__restrict__` pointer of the function around it.
  return b.variable() ||
         (b.kind == Kind::Pointee && b.parameterOwner()->Encloses(a.parameterOwner()));
}

std::optional<Overlap> Objects::overlapInAnyCall(Origin a, Origin b) {
  if (a.kind == Kind::Temporary || b.kind == Kind::Temporary)
    return Overlap::Never;
  if (a == b)
    return Overlap::Likely;
  if (isProvablyApart(a, b) || isProvablyApart(b, a))
    return Overlap::Never;
  if (a.kind == Kind::Unknown || b.kind == Kind::Unknown || a.isLocal() || b.isLocal() ||
      (a.variable() && b.variable()) || mayOutliveCall(a) || mayOutliveCall(b))
    return Overlap::Likely;
  return std::nullopt;
}

Overlap Objects::overlapOf(Origin a, Origin b) {
  auto known = overlapInAnyCall(a, b);
  return known ? *known : callers.overlapOf(a, b);
}

bool Objects::isReachedBy(Origin origin, Effect effects) {
  const VarDecl *variable = origin.variable();
  if (origin.isLocal())
    return hasAny(effects, Effect::Opaque) &&
           (variables.isAddressTaken(*variable) || variables.isCapturedByReference(*variable));
  return hasAny(effects, Effect::Wall) && !(variable && isReadOnlyVariable(*variable));
}

} // namespace clang::gputidy
