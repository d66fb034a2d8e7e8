#include "gpu-tidy/program/CallGraph.h"

#include "gpu-tidy/target/DeviceCode.h"
#include "gpu-tidy/target/Intrinsics.h"

#include "clang/AST/ASTLambda.h"

namespace clang::gputidy {

/// The call that it is the callee or an argument of.
static const CallExpr *callWith(const DeclRefExpr &name, const SyntaxTree &tree) {
  const Stmt *user = tree.userOf(name);
  while (isa_and_nonnull<ExplicitCastExpr, UnaryOperator>(user))
    user = tree.userOf(*cast<Expr>(user));
  return dyn_cast_or_null<CallExpr>(user);
}

/// It is called, or handed to a function of the SDK that only looks at a kernel or tunes it.
static bool isPlainUse(const DeclRefExpr &name, const SyntaxTree &tree) {
  const CallExpr *call = callWith(name, tree);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  return callee && (tree.contains(*call->getCallee(), name) ||
                    (isFromSystem(*callee) && (calleeName(*call).contains("Func") ||
                                               calleeName(*call).contains("Occupancy"))));
}

static bool isLaunchByAddress(const CallSite &site) {
  if (!site.callee)
    return isa<CUDAKernelCallExpr>(site.expr);
  StringRef name = identifierOf(site.callee);
  return (name.contains("LaunchKernel") || name.contains("LaunchCooperativeKernel")) &&
         isFromSystem(*site.callee);
}

/// Only a template of a library can call, or launch, a type of the user's.
static bool mayLeadBack(const FunctionDecl &function) {
  return function.getBody() && outermostFunction(function).isTemplateInstantiation() &&
         (!isFromSdk(function) || function.isInStdNamespace());
}

/// For `auto kernel = scale<float>;` and its like.
const FunctionDecl *CallGraph::kernelIn(const Expr &pointer) {
  const Expr &plain = *pointer.IgnoreParenImpCasts();
  if (const auto *unary = dyn_cast<UnaryOperator>(&plain))
    return kernelIn(*unary->getSubExpr());
  const auto *name = dyn_cast<DeclRefExpr>(&plain);
  if (const auto *function = name ? dyn_cast<FunctionDecl>(name->getDecl()) : nullptr)
    return function->getDefinition();
  const VarDecl *variable = variableOf(plain);
  return variable && variable->getInit() && !isa<ParmVarDecl>(variable) &&
                 variable->getInit()->IgnoreParenImpCasts() != &plain &&
                 !variables.isEverChanged(*variable)
             ? kernelIn(*variable->getInit())
             : nullptr;
}

void CallGraph::addCallsOf(const FunctionDecl &caller,
                           SmallVectorImpl<const FunctionDecl *> &pending) {
  auto isWanted = [&](const FunctionDecl &function) {
    if (!isFromSystem(function) || added.contains(&function))
      return true;
    if (mayLeadBack(function))
      pending.push_back(&function);
    return !pending.empty() && pending.back() == &function;
  };
  const SyntaxTree &tree = trees.of(caller);
  for (const Stmt *node : tree.calls()) {
    CallSite site = *CallSite::of(*node);
    if (const auto *launch = dyn_cast<CUDAKernelCallExpr>(node); launch && !site.callee)
      site.callee = kernelIn(*launch->getCallee());
    launchesByAddress |= isLaunchByAddress(site);
    if (site.callee && isWanted(*site.callee))
      calls[site.callee].push_back({site, &caller});
  }
  for (const DeclRefExpr *name : tree.unreadNames()) {
    const auto *function = dyn_cast<FunctionDecl>(name->getDecl());
    if (function && !isPlainUse(*name, tree)) {
      addressed[function->getCanonicalDecl()].push_back(&caller);
      if (function->getDefinition())
        isWanted(*function->getDefinition());
    } else if (function && calleeName(*callWith(*name, tree)).ends_with("FuncSetAttribute")) {
      configured.insert(function->getCanonicalDecl());
    }
  }
}

void CallGraph::add(const FunctionDecl &caller) {
  GPU_TIDY_ASSERT(!caller.isDependentContext(), "the calls of a template are its instantiations'");
  for (SmallVector<const FunctionDecl *> pending = {&caller}; !pending.empty();)
    if (const FunctionDecl *function = pending.pop_back_val(); added.insert(function).second) {
      if (isKernel(*function))
        allKernels.push_back(function);
      addCallsOf(*function, pending);
    }
}

bool CallGraph::runsInKernel(const FunctionDecl &function) {
  if (inKernels.empty()) {
    inKernels.insert_range(allKernels);
    for (size_t next = 0; next < inKernels.size(); ++next)
      for (const Stmt *call : trees.of(*inKernels[next]).calls())
        if (const FunctionDecl *callee = CallSite::of(*call)->callee; added.contains(callee))
          inKernels.insert(callee);
  }
  return inKernels.contains(&function);
}

void CallGraph::addInitializer(const Stmt &value) {
  for (SmallVector<const Stmt *> pending = {&value}; !pending.empty();)
    if (const Stmt *node = pending.pop_back_val()) {
      if (const auto *function = dyn_cast_or_null<FunctionDecl>(namedBy(*node)))
        addressed[function->getCanonicalDecl()].push_back(nullptr);
      if (!isa<LambdaExpr>(node))
        pending.append(node->child_begin(), node->child_end());
    }
}

ArrayRef<Call> CallGraph::callsTo(const FunctionDecl &callee) const {
  auto found = calls.find(&callee);
  return found == calls.end() ? ArrayRef<Call>() : ArrayRef(found->second);
}

bool CallGraph::mayBeCalledUnseen(const FunctionDecl &function) const {
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  // A structured binding calls `get`.
  return isAddressTaken(function) || isa<CXXConstructorDecl, CXXDestructorDecl>(function) ||
         (method && method->isVirtual()) || function.getOverloadedOperator() == OO_Equal ||
         function.getDeclName().isAnyOperatorNewOrDelete() || identifierOf(&function) == "get";
}

/// Itself, and those that call it at any depth below a kernel.
llvm::SetVector<const FunctionDecl *> CallGraph::usersOf(const FunctionDecl &function) const {
  llvm::SetVector<const FunctionDecl *> reached;
  reached.insert(&function);
  for (size_t next = 0; next < reached.size(); ++next) {
    const FunctionDecl &user = *reached[next];
    if (user.isDependentContext() || isKernel(user))
      continue;
    for (const Call &call : callsTo(user))
      reached.insert(call.caller);
    // A lambda may be handed to the SDK, whose calls are not followed.
    if (isLambdaCallOperator(&user) && isDeviceCode(outermostFunction(user)))
      reached.insert(&outermostFunction(user));
  }
  return reached;
}

bool CallGraph::areAllUsersInSight(const FunctionDecl &function) const {
  return llvm::all_of(usersOf(function), [&](const FunctionDecl *it) {
    return isKernel(*it) || !mayBeCalledUnseen(*it);
  });
}

SmallVector<const FunctionDecl *> CallGraph::kernelsUsing(const FunctionDecl &function) const {
  SmallVector<const FunctionDecl *> kernels = usersOf(function).takeVector();
  llvm::erase_if(kernels,
                 [](const FunctionDecl *it) { return !isKernel(*it) || it->isDependentContext(); });
  return kernels;
}

} // namespace clang::gputidy
