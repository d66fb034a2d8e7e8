#include "gpu-tidy/program/Launches.h"

#include "HostOffsets.h"
#include "HostValues.h"
#include "gpu-tidy/analysis/memory/Alignment.h"
#include "gpu-tidy/target/DeviceCode.h"

namespace clang::gputidy {

namespace {

using Coverage = KernelLaunches::Coverage;

constexpr Limit Wrappers{8, "wrappers around a launch"};
constexpr Limit Ways{256, "calls that lead to one launch"};

/// Without the `do { } while (0)` and the braces that a macro puts around one statement.
const Stmt *unwrapped(const Stmt *stmt) {
  if (const auto *once = dyn_cast_or_null<DoStmt>(stmt))
    return unwrapped(once->getBody());
  const auto *block = dyn_cast_or_null<CompoundStmt>(stmt);
  return block && block->size() == 1 ? unwrapped(block->body_front()) : stmt;
}

bool neverGoesOn(const Stmt *stmt) {
  stmt = unwrapped(stmt);
  if (const auto *block = dyn_cast<CompoundStmt>(stmt))
    return llvm::any_of(block->body(), neverGoesOn);
  if (const auto *expr = dyn_cast<Expr>(stmt))
    stmt = &written(*expr);
  const auto *call = dyn_cast<CallExpr>(stmt);
  return isa<ReturnStmt, CXXThrowExpr>(stmt) ||
         (call && call->getDirectCallee() && call->getDirectCallee()->isNoReturn());
}

bool leavesCase(const Stmt *stmt) {
  if (const auto *label = dyn_cast<SwitchCase>(stmt))
    return leavesCase(label->getSubStmt());
  if (const auto *block = dyn_cast<CompoundStmt>(stmt); block && !block->body_empty())
    return leavesCase(block->body_back());
  return isa<BreakStmt>(stmt) || neverGoesOn(stmt);
}

/// The one label from which control reaches that statement of a `switch`, or null.
const CaseStmt *soleLabelOf(const Stmt *statement, const CompoundStmt &body) {
  const CaseStmt *sole = nullptr;
  bool fallsIn = false;
  for (const Stmt *next : body.body()) {
    if (const auto *label = dyn_cast<SwitchCase>(next))
      sole = fallsIn || isa<SwitchCase>(label->getSubStmt()) ? nullptr : dyn_cast<CaseStmt>(label);
    if (next == statement)
      break;
    fallsIn = !leavesCase(next) && (fallsIn || !isa<NullStmt>(next));
  }
  return sole && !sole->getRHS() ? sole : nullptr;
}

void addConditionsAround(const Call &call, SyntaxTrees &trees, Launch &launch) {
  const SyntaxTree &tree = trees.of(*call.caller);
  if (tree.hasSideEntrance())
    return;
  for (const Stmt *inner = call.site.expr; const Stmt *outer = tree.parentOf(*inner);
       inner = outer) {
    if (const auto *branch = dyn_cast<IfStmt>(outer);
        branch && branch->getCond() && (inner == branch->getThen() || inner == branch->getElse()))
      launch.conditions.push_back({branch->getCond(), inner == branch->getThen()});
    const auto *block = dyn_cast<CompoundStmt>(outer);
    if (const auto *choice = block ? dyn_cast_or_null<SwitchStmt>(tree.parentOf(*block)) : nullptr)
      if (const CaseStmt *label = soleLabelOf(inner, *block))
        launch.cases.push_back({choice->getCond(), label->getLHS()});
    // A `case` lets control in past the statements before it.
    if (!block || llvm::any_of(block->body(), llvm::IsaPred<SwitchCase>))
      continue;
    for (const Stmt *earlier : block->body()) {
      if (earlier == inner)
        break;
      const auto *guard = dyn_cast<IfStmt>(unwrapped(earlier));
      if (guard && guard->getCond() && neverGoesOn(guard->getThen()) &&
          llvm::none_of(tree.nodesIn(*earlier), llvm::IsaPred<BreakStmt, ContinueStmt>))
        launch.conditions.push_back({guard->getCond(), false});
    }
  }
}

const Expr *configured(const CUDAKernelCallExpr &launch, unsigned position) {
  const CallExpr *configuration = launch.getConfig();
  if (!configuration || configuration->getNumArgs() <= 2)
    return nullptr;
  // A launch that may be made on the device, as from a lambda, has two pointers first.
  return configuration->getArg(position + (configuration->getNumArgs() == 6 ? 2 : 0));
}

void evaluate(Launch &launch, HostValues &values) {
  if (launch.blockArgument()) {
    auto constants = [](const ExtentTerms &it) {
      return Extents{it[0].constant(), it[1].constant(), it[2].constant()};
    };
    launch.grid = constants(values.extentsOf(*launch.gridArgument()));
    launch.block = constants(values.extentsOf(*launch.blockArgument()));
    launch.dynamicSharedBytes = values.valueOf(*launch.sharedBytesArgument()).constant();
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

const Expr *Launch::gridArgument() const { return configured(*expr, 0); }
const Expr *Launch::blockArgument() const { return configured(*expr, 1); }
const Expr *Launch::sharedBytesArgument() const { return configured(*expr, 2); }

bool Launch::passesNull(unsigned position) const {
  if (!blockArgument() || position >= expr->getNumArgs())
    return false;
  const Expr *argument = expr->getArg(position);
  if (const auto *usual = dyn_cast<CXXDefaultArgExpr>(argument))
    argument = usual->getExpr();
  return argument->getType()->isPointerType() &&
         argument->IgnoreParenCasts()->isNullPointerConstant(
             caller->getASTContext(), Expr::NPC_ValueDependentIsNotNull) != Expr::NPCK_NotNull;
}

const Launch::Argument *Launch::argumentFor(const ValueDecl &parameter) const {
  const auto *declared = dyn_cast<ParmVarDecl>(&parameter);
  return declared && declared->getFunctionScopeIndex() < arguments.size()
             ? &arguments[declared->getFunctionScopeIndex()]
             : nullptr;
}

bool Launches::isMoved(const VarDecl &holder) {
  auto [entry, isNew] = moved.try_emplace(&holder);
  if (isNew)
    entry->second = isMovedByHost(holder, calls, trees, variables);
  return entry->second;
}

void Launches::read(const Call &start, const FunctionDecl &kernel, KernelLaunches &found) {
  Launch first{cast<CUDAKernelCallExpr>(start.site.expr), start.caller};
  bool hasUnalignedPath = testsAlignment(*start.caller, trees);
  for (const Expr *expr : start.site.arguments) {
    const VarDecl *passed = variableOf(*expr);
    first.arguments.push_back(
        {.pointer = expr->getType()->isArithmeticType() ? PassedPointer() : PassedPointer::of(expr),
         .mayBeOffset = !passed || hasUnalignedPath ||
                        (!expr->getType()->isArithmeticType() && isMoved(*passed))});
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
    // A variable could not tell the frames of one function apart.
    bool isRecursive = llvm::any_of(callers, [&](const Call &call) {
      return call.caller == start.caller || llvm::any_of(launch.wrappers, [&](const Call &it) {
               return it.caller == call.caller;
             });
    });
    if (callers.empty() || isRecursive || calls.mayBeCalledUnseen(outermost) ||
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
