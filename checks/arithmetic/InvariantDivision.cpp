#include "../fixes/Reciprocal.h"
#include "../support/OneCause.h"

#include "gpu-tidy/analysis/flow/Execution.h"
#include "gpu-tidy/patterns/LaunchedCounts.h"
#include "clang/AST/ASTContext.h"
#include "llvm/Support/FormatVariadic.h"

namespace clang::gputidy {
namespace {

/// In instructions.
constexpr double FloatCost = 10;
constexpr double WideIntegerCost = 80;
/// One division is lost in a loop of more instructions than this.
constexpr Integer LongestLoopThatGains = 120;

void addOthers(ArrayRef<const BinaryOperator *> divisions, Finding &finding) {
  for (const BinaryOperator *other : divisions.drop_front()) {
    finding.notes.push_back({other->getOperatorLoc(), "and here"});
    finding.alsoAt.emplace_back(other->getOperatorLoc(), finding.cost);
  }
}

bool isFastMath(const BinaryOperator &division, const LangOptions &language) {
  return division.getFPFeaturesInEffect(language).getAllowReciprocal() ||
         language.GPUDeviceApproxTranscendentals;
}

std::optional<Finding> findingFor(const InvariantDivision &group, Invariance &invariance,
                                  CheckContext &context) {
  FunctionFacts &facts = context.facts;
  const BinaryOperator &first = *group.divisions.front();
  QualType type = typeOfDivision(first);
  Finding finding{.range = first.getSourceRange(), .cost = FloatCost};
  finding.message = "every iteration divides by " + context.quote(group.divisor()) +
                    ", which the loop does not change; ";
  bool isHot = runsOnEveryIteration(first, *group.loop, facts) &&
               !facts.function.isDependentContext() &&
               !isCoveredByLaunch(*group.loop, facts, context.threads.program);
  if (type->isFloatingType()) {
    if (isFastMath(first, facts.context.getLangOpts()))
      return std::nullopt;
    finding.message += "multiplying by its reciprocal is far cheaper";
    if (llvm::all_of(group.divisions,
                     [&](const auto *it) { return isCutToInteger(*it, facts.tree); })) {
      finding.message += ", but could change the integer that the quotient becomes";
      isHot = false;
    }
    finding.fix = reciprocalFix(group, invariance, context);
    isHot &= context.optimizer.sizeOfIteration(*group.loop) <=
             LongestLoopThatGains * Integer(group.divisions.size());
  } else {
    finding.message += "a running remainder, or a multiplier from the host, would replace it";
    isHot &= facts.context.getTypeSize(type) == 64;
    finding.cost = WideIntegerCost;
  }
  if (isHot && context.threads.waves.firstIn(facts).lanesAt(first).count() > 1)
    finding.severity = Severity::Warning;
  addOthers(group.divisions, finding);
  return finding;
}

void run(CheckContext &context) {
  if (!hasAny(context.facts.effects.effectsIn(*context.facts.function.getBody()), Effect::Costly))
    return;
  SmallVector<const BinaryOperator *> unflattening = findUnflattening(context.facts);
  if (!unflattening.empty()) {
    Finding finding{
        .range = unflattening.front()->getSourceRange(),
        .severity = Severity::Warning,
        .message = llvm::formatv(
            "{0} divisions and remainders in 64 bits take the thread's index apart, and each is a "
            "long routine; "
            "32-bit indices, more axes in the grid or multipliers from the host would replace them",
            unflattening.size()),
        .cost = WideIntegerCost};
    addOthers(unflattening, finding);
    context.report(std::move(finding));
  }
  Invariance invariance(context.facts);
  // A loop's integer divisions have one cure, while each reciprocal has a fix of its own.
  OneCause<std::pair<const Loop *, Severity>> integers(context, "is another such division");
  for (const InvariantDivision &group : findInvariantDivisions(context.facts, invariance)) {
    const BinaryOperator &first = *group.divisions.front();
    auto finding = llvm::is_contained(unflattening, &first)
                       ? std::nullopt
                       : findingFor(group, invariance, context);
    if (finding && typeOfDivision(first)->isFloatingType())
      context.report(std::move(*finding));
    else if (finding)
      integers.add({group.loop, finding->severity}, first, *finding);
  }
  integers.report();
}

} // namespace

extern const CheckInfo InvariantDivisions = {.name = "gpu-invariant-division",
                                             .category = Category::Performance,
                                             .summary = "divisions by a value that does not change",
                                             .run = run,
                                             .leastWaste = 0.1};

} // namespace clang::gputidy
