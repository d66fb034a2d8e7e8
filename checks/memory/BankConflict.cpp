#include "../fixes/Padding.h"
#include "../support/LanePicture.h"
#include "../support/OneCause.h"

#include "gpu-tidy/patterns/RecordAccesses.h"
#include "gpu-tidy/patterns/Waste.h"
#include "llvm/Support/FormatVariadic.h"

namespace clang::gputidy {
namespace {

using Lane = AccessPattern::Lane;

class BankConflictCheck {
public:
  explicit BankConflictCheck(CheckContext &context)
      : causes(context, "has the same conflict"), context(context), facts(context.facts),
        target(context.threads.target) {}

  void check(const RecordAccesses &record) {
    const Access &access = *record.members.front();
    AccessPattern pattern = asCompiled(record, facts);
    Collisions collisions = pattern.isExact() ? collisionsOf(pattern, target) : Collisions();
    unsigned degree = collisions.degree;
    if (degree < 2)
      return;
    const Stmt &spelling = access.spelling();
    Finding finding{.range = spelling.getSourceRange(),
                    .severity = Severity::Warning,
                    .variant = std::to_string(degree) + "-way",
                    .cost = 2.0 * (degree - 1),
                    .wave = waveOverBanks(pattern, target)};
    finding.message = llvm::formatv(
        "{0} has {1} bank conflicts: {2} lanes want different words of one of the {3} banks",
        context.quote(spelling), finding.variant, degree, target.banks);
    auto word = [](const Lane &it) { return divideRoundingDown(it.offset, Target::BankBytes); };
    AccessPattern drawn = pattern;
    llvm::erase_if(drawn.lanes,
                   [&](const Lane &it) { return !collisions.worst.contains(it.number); });
    finding.notes.push_back(
        {spelling.getBeginLoc(),
         "these meet in " + describe(*record.wave) +
             (record.iteration > 0 ? ", in iteration " + std::to_string(record.iteration) + ":"
                                   : ":") +
             pictureOf(drawn, {{"word", [&](const Lane &it) { return toString(word(it)); }},
                               {"bank", [&](const Lane &it) {
                                  return toString(modulo(word(it), target.banks));
                                }}})});
    if (const VarDecl *array = access.origin.variable()) {
      auto [entry, isNew] = fixes.try_emplace(array);
      if (isNew)
        entry->second = paddingOf(*array, context);
      const Padding &padding = entry->second;
      if (padding.helped.contains(&access))
        finding.fix = padding.fix;
      if (degree == 2 && padding.wasPossible && !finding.fix &&
          !hasConflictWithinRows(pattern, record.wave->shape, target))
        finding.severity = Severity::Remark;
    }
    if (degree == 2 && !mayRepeat(*access.at, facts, context.threads.program))
      finding.severity = Severity::Remark;
    std::vector<Integer> offsets;
    offsets.reserve(pattern.lanes.size());
    for (const Lane &lane : pattern.lanes)
      offsets.push_back(lane.offset - pattern.lanes.front().offset);
    causes.add({access.origin, std::move(offsets), finding.severity}, spelling, finding);
  }

  OneCause<std::tuple<Origin, std::vector<Integer>, Severity>> causes;

private:
  CheckContext &context;
  FunctionFacts &facts;
  const Target &target;
  std::map<const VarDecl *, Padding> fixes;
};

void run(CheckContext &context) {
  BankConflictCheck checker(context);
  if (context.threads.target.banks != 0)
    for (const RecordAccesses &record :
         accessesBySpace(Space::Shared, context.facts, context.threads))
      checker.check(record);
  checker.causes.report();
}

} // namespace

extern const CheckInfo BankConflict = {.name = "gpu-bank-conflict",
                                       .category = Category::Performance,
                                       .summary = "lanes that queue for one bank of shared memory",
                                       .run = run,
                                       .leastWaste = 0.04};

} // namespace clang::gputidy
