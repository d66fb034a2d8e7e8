#include "gpu-tidy/checks/CheckContext.h"
#include "gpu-tidy/target/DeviceCode.h"
#include "gpu-tidy/threads/Divergence.h"

#include "llvm/Support/FormatVariadic.h"

namespace clang::gputidy {
namespace {

/// Takes the barrier and the condition.
const char *patternFor(Divergence::Kind kind) {
  switch (kind) {
  case Divergence::Kind::MatchedArms:
    return "the waves of a block meet at different barriers, such as {0}: {1} differs between them";
  case Divergence::Kind::Blocks:
    return "only some blocks of the grid may reach {0}: {1} differs between them";
  case Divergence::Kind::Return:
  case Divergence::Kind::ReturnBeforeWrite:
    return "some threads may have returned before {0}: {1} differs between them";
  case Divergence::Kind::Jump:
    return "some threads of the block may jump past {0}: {1} differs between them";
  case Divergence::Kind::Loop:
    return "the threads of a block may reach {0} a different number of times: {1} differs "
           "between them";
  default:
    return "only some threads of the block may reach {0}: {1} differs between them";
  }
}

void run(CheckContext &context) {
  FunctionFacts &facts = context.facts;
  // One branch is one cause, however many barriers follow it.
  llvm::MapVector<std::pair<const Expr *, Severity>, Finding> findings;
  const Stmt *latest = nullptr;
  for (const EffectSite &site : facts.effects.sites()) {
    auto divergence = std::exchange(latest, site.at) == site.at
                          ? std::nullopt
                          : divergenceAt(*site.at, facts, context.threads);
    if (!divergence)
      continue;
    Severity severity =
        divergence->kind <= Divergence::Kind::Return ? Severity::Remark : Severity::Warning;
    auto [entry, isNew] = findings.try_emplace({divergence->condition, severity});
    if (!isNew) {
      entry->second.notes.push_back({site.at->getBeginLoc(), "and so for this barrier"});
      continue;
    }
    auto call = CallSite::of(*site.at);
    std::string barrier = !call || isFromSdk(*call->callee)
                              ? "this barrier"
                              : "the barrier in '" + call->callee->getNameAsString() + "'";
    entry->second = {.range = site.at->getSourceRange(),
                     .severity = severity,
                     .message = llvm::formatv(patternFor(divergence->kind), barrier,
                                              context.quote(*divergence->condition)),
                     .notes = {{divergence->condition->getBeginLoc(), "the threads part here"}}};
    if (const auto &slot = divergence->slot)
      entry->second.notes.push_back(
          {slot->read->lvalue->getBeginLoc(),
           llvm::formatv(
               "thread {0} stays and reads {1}, which thread {2} never writes if it has returned",
               slot->reader, context.quote(*slot->read->lvalue), slot->writer)});
  }
  for (auto &[cause, finding] : findings)
    context.report(std::move(finding));
}

} // namespace

extern const CheckInfo DivergentBarrier = {.name = "gpu-divergent-barrier",
                                           .category = Category::Correctness,
                                           .summary =
                                               "a barrier that only some threads of a block reach",
                                           .run = run};

} // namespace clang::gputidy
