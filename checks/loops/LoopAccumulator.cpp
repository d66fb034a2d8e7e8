#include "../fixes/LocalTotal.h"
#include "../support/Wording.h"
#include "gpu-tidy/analysis/memory/Aliasing.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/patterns/RecordAccesses.h"
#include "gpu-tidy/patterns/ViewAccesses.h"
#include "gpu-tidy/target/DeviceCode.h"

namespace clang::gputidy {
namespace {

class LoopAccumulatorCheck {
public:
  explicit LoopAccumulatorCheck(CheckContext &context)
      : context(context), facts(context.facts), accumulations(facts) {}

  void run() {
    for (const Access &access : facts.effects.accesses()) {
      if (handled.contains(&access))
        continue;
      auto choices = accumulations.of(access);
      if (choices.empty())
        reportIfInView(access);
      if (choices.empty() || accumulations.isTreeReduction(access, choices.front()))
        continue;
      if (access.lvalue)
        reportUpdate(access, choices);
      else
        reportAtomic(access, choices);
    }
  }

private:
  std::optional<Fix> fixFor(const Access &update, const Accumulation &accumulation) {
    // A store after the loop would be one that the original may never make.
    if (accumulation.isConditional)
      return std::nullopt;
    return update.pointer ? singleAtomicFix(update, accumulation, context)
                          : localTotalsFix({{&update, accumulation}}, context);
  }

  /// A record's fields share wide accesses, so only taking all of them out of the loop saves any.
  std::vector<Update> withFellowFields(const Access &update, const Accumulation &accumulation) {
    const Loop &innermost = *facts.loops.around(*update.at);
    std::vector<Update> updates = {{&update, accumulation}};
    if (!isa<MemberExpr>(update.lvalue))
      return updates;
    for (const Access *other : facts.effects.accessesTo(update.origin, innermost.repeated))
      if (other->writes && !handled.contains(other) && areFellowFields(update, *other, facts) &&
          facts.loops.around(*other->at) == &innermost &&

          llvm::none_of(updates,
                        [&](auto &it) { return llvm::is_contained(it.second.uses, other); }))
        for (Accumulation &choice : accumulations.of(*other))
          if (choice.loop == accumulation.loop && fixFor(*other, choice))
            updates.emplace_back(other, std::move(choice));
    return updates;
  }

  /// The outermost accumulation that can be fixed, or else the innermost.
  const Accumulation &choose(const Access &update, ArrayRef<Accumulation> choices,
                             Finding &finding) {
    for (const Accumulation &choice : llvm::reverse(choices))
      if ((finding.fix = fixFor(update, choice)))
        return choice;
    return choices.front();
  }

  /// As in `parent[i] = parent[parent[i]]`, where the two are meant to meet.
  bool isFollowed(const Hazard &rival, const Access &update) {
    const Access &other = *rival.write;
    return other.lvalue && other.origin == update.origin &&
           llvm::any_of(facts.effects.accessesIn(*other.lvalue), [&](const Access &it) {
             return &it != &other && it.origin == update.origin;
           });
  }

  /// `*total`, in a helper whose calls are out of sight, is how C hands back a result.
  bool mayBeCallersLocal(const Access &update) {
    auto unary = unaryOf(written(*update.lvalue));
    return unary && unary->opcode == UO_Deref &&
           isa_and_nonnull<ParmVarDecl>(variableOf(*unary->operand)) && !isKernel(facts.function) &&
           context.threads.program.calls.callsTo(facts.function).empty();
  }

  /// The optimizer tells address spaces apart, and sees what references name once it has inlined.
  bool keepsInMemory(const Hazard &rival, const Access &update) {
    auto isReferenceParameter = [](const Access &it) {
      return it.lvalue && isa_and_nonnull<ParmVarDecl>(variableOf(*it.lvalue));
    };
    Space own = likelySpaceOf(update, facts);
    // What an accessor reads on its way counts as the element that it gives.
    const auto *call = dyn_cast<CallExpr>(rival.write->at);
    const Access *element = call ? facts.effects.accessOf(*call) : nullptr;
    Space other = likelySpaceOf(element ? *element : *rival.write, facts);
    return rival.overlap >= Overlap::Possible && !isFollowed(rival, update) &&
           !mayBeCallersLocal(update) &&
           (own == other || own == Space::Unknown || other == Space::Unknown) &&
           !(isReferenceParameter(update) && isReferenceParameter(*rival.write));
  }

  void reportUpdate(const Access &update, ArrayRef<Accumulation> choices) {
    Finding finding{.range = update.lvalue->getSourceRange()};
    const Accumulation &chosen = choose(update, choices, finding);
    std::vector<Update> updates = withFellowFields(update, chosen);
    if (auto joint =
            finding.fix && updates.size() > 1 ? localTotalsFix(updates, context) : std::nullopt)
      finding.fix = joint;
    else
      updates.resize(1);
    for (const Update &covered : updates)
      handled.insert_range(covered.second.uses);
    finding.message =
        context.quote(*update.lvalue) +
        (chosen.isConditional ? " is read from memory, and may be stored, on every iteration of "
                              : " is updated in memory on every iteration of ") +
        describe(*chosen.loop, *update.at, context) + describeFellows(updates.size() - 1);
    if (const auto *blocker = llvm::find_if(
            chosen.rivals, [&](const Hazard &it) { return keepsInMemory(it, update); });
        blocker != chosen.rivals.end()) {
      const Access &rival = *blocker->write;
      finding.severity = Severity::Warning;
      finding.message += ": " + describe(rival, context) + " may alias it";
      finding.notes.push_back(noteAt(rival));
    }
    context.report(std::move(finding));
  }

  void reportIfInView(const Access &update) {
    const Access *rival = rivalOfTotalInView(update, facts);
    if (!rival)
      return;
    context.report({.range = update.lvalue->getSourceRange(),
                    .severity = Severity::Warning,
                    .message = context.quote(*update.lvalue) +
                               " is updated in memory on every iteration of " +
                               describe(*facts.loops.around(*update.at), *update.at, context) +
                               ": " + context.quote(*rival->lvalue) + " may alias it",
                    .notes = {noteAt(*rival)}});
  }

  void reportAtomic(const Access &atomic, ArrayRef<Accumulation> choices) {
    // A slot that each iteration also resets or reads holds no running total.
    if (llvm::any_of(choices.front().rivals, [](const Hazard &it) {
          return it.write->lvalue && it.overlap == Overlap::Always;
        }))
      return;
    Finding finding{
        .range = atomic.at->getSourceRange(), .severity = Severity::Warning, .cost = TrafficCost};
    const Accumulation &chosen = choose(atomic, choices, finding);
    finding.message = "every iteration of " + describe(*chosen.loop, *atomic.at, context) +
                      " adds atomically to the same address, " + context.quote(*atomic.pointer) +
                      ": the optimizer never merges atomics";
    context.report(std::move(finding));
  }

  CheckContext &context;
  FunctionFacts &facts;
  Accumulations accumulations;
  llvm::SmallPtrSet<const Access *, 8> handled;
};

void run(CheckContext &context) { LoopAccumulatorCheck(context).run(); }

} // namespace

extern const CheckInfo LoopAccumulator = {
    .name = "gpu-loop-accumulator",
    .category = Category::Performance,
    .summary = "a running total that is kept in memory instead of a register",
    .run = run,
    .leastWaste = 0.02,
    .weighsInLoop = true};

} // namespace clang::gputidy
