#include "Barrier.h"

#include "gpu-tidy/target/DeviceCode.h"

namespace clang::gputidy {

constexpr Limit BarrierCalls{4, "calls between a kernel and a new barrier"};

/// The search saw one launch and the calls that it makes. This holds for any arguments and block.
/// `inside` is how the way on from the statement depends on the thread.
static bool isReachedByAll(const Stmt &statement, Variation inside, FunctionFacts &facts,
                           Threads &threads, unsigned depth) {
  const CFGBlock *block = facts.flow.startOf(statement).block;
  if (!block || BarrierCalls.isPassedBy(depth) || facts.function.hasAttr<CUDAHostAttr>())
    return false;
  Variation own{inside.bits | threads.uniformities.of(facts).ofReaching(*block).bits};
  if (isKernel(facts.function))
    return !own.has(Variation::Axes | Variation::Loaded | Variation::Unclear);
  ArrayRef<Call> calls = threads.program.calls.callsTo(facts.function);
  if (threads.program.calls.mayBeCalledUnseen(facts.function))
    return false;
  return !calls.empty() && llvm::all_of(calls, [&](const Call &call) {
    FunctionFacts *caller = threads.program.facts.of(*call.caller);
    if (!caller)
      return false;
    Variation passed = own.withArguments([&](unsigned index) {
      return index < call.site.arguments.size()
                 ? threads.uniformities.of(*caller).of(*call.site.arguments[index])
                 : Variation{Variation::Unclear};
    });
    return isReachedByAll(*call.site.expr, passed, *caller, threads, depth + 1);
  });
}

/// Those who start it may not all come out at its end.
static bool mayBeLeftEarly(const Stmt &statement, FunctionFacts &facts) {
  return llvm::any_of(facts.tree.nodesIn(statement), [&](const Stmt *node) {
    if (!isa<BreakStmt, ContinueStmt>(node))
      return isa<ReturnStmt, GotoStmt>(node);
    const Stmt *target = node;
    while (target && !loopBodyOf(*target) && !(isa<BreakStmt>(node) && isa<SwitchStmt>(target)))
      target = facts.tree.parentOf(*target);
    return !target || !facts.tree.contains(statement, *target);
  });
}

std::optional<Fix> barrierFix(const Race &race, StringRef barrier, CheckContext &context) {
  FunctionFacts &facts = context.facts;
  const Stmt *place = race.barrierPlace;
  const Stmt *parent = place ? facts.tree.parentOf(*place) : nullptr;
  if (!parent || race.isRemark || (race.isBarrierAfter && mayBeLeftEarly(*place, facts)) ||
      (!isKernel(facts.function) &&
       context.threads.program.calls.kernelsUsing(facts.function).size() != 1) ||
      !isReachedByAll(*place, {}, facts, context.threads, 0))
    return std::nullopt;
  CodeBuilder builder = context.newFix(*place);
  Surroundings lines;
  (race.isBarrierAfter ? lines.after : lines.before)
      .push_back(builder.statement(CodeBuilder::call(builder.sdkName(barrier), {})));
  builder.surround(*place, *parent, lines);
  builder.assume("the two accesses are meant to happen in the order of the code");
  return builder.finish("add a barrier", place->getSourceRange());
}

} // namespace clang::gputidy
