#include "gpu-tidy/program/Launches.h"

#include "HostValues.h"
#include "gpu-tidy/analysis/memory/Alignment.h"
#include "gpu-tidy/target/DeviceCode.h"

namespace clang::gputidy {

namespace {

using Coverage = KernelLaunches::Coverage;

constexpr Limit Wrappers{8, "wrappers around a launch"};
constexpr Limit Ways{256, "calls that lead to one launch"};

/// The host has it from an allocator, unless it does arithmetic on it.
bool isMovedByHost(const VarDecl &pointer, Variables &variables) {
  if (!pointer.hasLocalStorage())
    return false;
  SmallVector<const Expr *, 1> values = variables.valuesAssignedTo(pointer);
  bool isStepped = variables.isAssigned(pointer) && values.empty();
  values.push_back(pointer.getInit());
  return isStepped || llvm::any_of(values, [](const Expr *it) {
           return it && isa<BinaryOperator, UnaryOperator>(it->IgnoreParenCasts());
         });
}

void addConditionsAround(const Call &call, SyntaxTrees &trees, Launch &launch) {
  const SyntaxTree &tree = trees.of(*call.caller);
  for (const Stmt *inner = call.site.expr; const Stmt *outer = tree.parentOf(*inner); inner = outer)
    if (const auto *branch = dyn_cast<IfStmt>(outer);
        branch && branch->getCond() && (inner == branch->getThen() || inner == branch->getElse()))
      launch.conditions.push_back({branch->getCond(), inner == branch->getThen()});
}

/// A launch that may be made on the device, as from a lambda, has two pointers first.
unsigned gridPositionIn(const CallExpr &configuration) {
  return configuration.getNumArgs() == 6 ? 2 : 0;
}

void evaluate(Launch &launch, HostValues &values) {
  const CallExpr *configuration = launch.expr->getConfig();
  if (configuration && configuration->getNumArgs() > 2) {
    unsigned grid = gridPositionIn(*configuration);
    launch.grid = values.extentsOf(*configuration->getArg(grid));
    launch.block = values.extentsOf(*configuration->getArg(grid + 1));
    launch.dynamicSharedBytes = values.valueOf(*configuration->getArg(grid + 2)).constant();
  }
  for (auto [argument, expr] : llvm::zip(launch.arguments, launch.expr->arguments()))
    if (expr->getType()->isPointerType())
      argument.allocation = values.allocationOf(*expr);
    else if (expr->getType()->isIntegralOrEnumerationType())
      argument.constant = values.valueOf(*expr).constant();
}

/// No other file can name it.
bool isPrivate(const FunctionDecl &function) {
  const SourceManager &sources = function.getASTContext().getSourceManager();
  return !function.isExternallyVisible() && sources.isInMainFile(function.getLocation());
}

} // namespace

const Expr *Launch::blockArgument() const {
  const CallExpr *configuration = expr->getConfig();
  return configuration && configuration->getNumArgs() > 2
             ? configuration->getArg(gridPositionIn(*configuration) + 1)
             : nullptr;
}

const Launch::Argument *Launch::argumentFor(const ValueDecl &parameter) const {
  const auto *declared = dyn_cast<ParmVarDecl>(&parameter);
  return declared && declared->getFunctionScopeIndex() < arguments.size()
             ? &arguments[declared->getFunctionScopeIndex()]
             : nullptr;
}

void Launches::read(const Call &start, const FunctionDecl &kernel, KernelLaunches &found) {
  Launch first{cast<CUDAKernelCallExpr>(start.site.expr), start.caller};
  bool hasUnalignedPath = testsAlignment(*start.caller, trees);
  for (const Expr *expr : start.site.arguments) {
    const VarDecl *passed = variableOf(*expr);
    first.arguments.push_back(
        {.pointer = expr->getType()->isArithmeticType() ? PassedPointer() : PassedPointer::of(expr),
         .mayBeOffset = !passed || hasUnalignedPath || isMovedByHost(*passed, variables)});
  }
  addConditionsAround(start, trees, first);

  std::deque<Launch> pending = {first};
  for (size_t ways = 1; !pending.empty(); pending.pop_front()) {
    Launch &launch = pending.front();
    HostValues values(kernel.getASTContext(), launch.wrappers, trees, variables);
    evaluate(launch, values);
    const FunctionDecl &outermost =
        launch.wrappers.empty() ? *start.caller : *launch.wrappers.back().caller;
    ArrayRef<Call> callers =
        values.needsCallerOf(outermost) ? calls.callsTo(outermost) : ArrayRef<Call>();
    bool isRecursive =
        llvm::any_of(launch.wrappers, [&](const Call &it) { return it.site.callee == &outermost; });
    if (callers.empty() || isRecursive || calls.isAddressTaken(outermost) ||
        Wrappers.isPassedBy(launch.wrappers.size() + 1) ||
        Ways.isPassedBy(ways + callers.size() - 1)) {
      found.all.push_back(std::move(launch));
      continue;
    }
    ways += callers.size() - 1;
    if (!isPrivate(outermost))
      found.coverage = std::min(found.coverage, Coverage::AllInFile);
    for (const Call &call : callers) {
      Launch &longer = pending.emplace_back(launch);
      longer.wrappers.push_back(call);
      addConditionsAround(call, trees, longer);
    }
  }
}

const KernelLaunches &Launches::of(const FunctionDecl &kernel) {
  auto [entry, isNew] = known.try_emplace(&kernel);
  KernelLaunches &found = entry->second;
  if (!isNew)
    return found;
  found.coverage = isPrivate(kernel) ? Coverage::All : Coverage::AllInFile;
  for (const Call &call : calls.callsTo(kernel))
    if (isa<CUDAKernelCallExpr>(call.site.expr))
      read(call, kernel, found);
  if (found.all.empty() || calls.isAddressTaken(kernel))
    found.coverage = Coverage::Some;
  return found;
}

std::optional<Integer> Launches::mostThreadsOf(const FunctionDecl &kernel) {
  const Expr *bound = nullptr;
  if (const auto *amd = kernel.getAttr<AMDGPUFlatWorkGroupSizeAttr>())
    bound = amd->getMax();
  else if (const auto *nvidia = kernel.getAttr<CUDALaunchBoundsAttr>())
    bound = nvidia->getMaxThreads();
  return bound ? HostValues(kernel.getASTContext(), {}, trees, variables).valueOf(*bound).constant()
               : std::nullopt;
}

} // namespace clang::gputidy
