#include "../fixes/LoopExpansion.h"
#include "../support/Reasons.h"
#include "../support/Wording.h"

namespace clang::gputidy {
namespace {

constexpr FlagOption IgnoreDependences("IgnoreDependences", false);
constexpr CountOption MaxLines("MaxLines", 1000);

class ExpandLoopPragmaCheck {
public:
  ExpandLoopPragmaCheck(const Loop &loop, CheckContext &context)
      : loop(loop), context(context), requests(requestsOf(loop, context.facts.context)),
        expansion(loop, context) {}

  /// One transformation at a time, in Clang's order.
  void run() {
    auto count = context.facts.tripsOf(loop).exact;
    bool isPartial = requests.unroll == LoopRequests::Unroll::Partial;
    if (count && (requests.wantsFullUnroll() || (isPartial && *count <= requests.factor)))
      unroll(*count, "its " + toString(*count) + " iterations",
             [&] { return expansion.unrollFully(); });
    else if (!(requests.distributeHint && distribute()) && isPartial)
      unroll(requests.factor, toString(requests.factor) + " iterations at a time",
             [&] { return expansion.unrollBy(requests.factor); });
  }

private:
  void report(const LoopHintAttr &hint, std::string message,
              std::optional<Fix> fix = std::nullopt) {
    context.report({.range = loop.stmt->getBeginLoc(),
                    .message = std::move(message),
                    .notes = {{hint.getLocation(), "asked for here"}},
                    .fix = std::move(fix)});
  }

  void unroll(Integer copies, const std::string &what, llvm::function_ref<std::string()> write) {
    const Source &source = context.source;
    Integer lines =
        copies * (source.text(source.expansionOf(loop.body->getSourceRange())).count('\n') + 1);
    if (lines > context.option(MaxLines))
      return report(*requests.unrollHint, "this loop is not written out: that would take " +
                                              toString(lines) + " lines, and MaxLines is " +
                                              std::to_string(context.option(MaxLines)));
    // The factor is written into the code, so it has to be the same in every instantiation.
    if (const Expr *factor = requests.unrollHint->getValue();
        factor && context.facts.isFromTemplate() && !isa<IntegerLiteral>(written(*factor)))
      expansion.builder.giveUp();
    std::string code = expansion.builder.hasFailed() ? "" : write();
    report(*requests.unrollHint, "this loop's pragma asks to unroll " + what,
           expansion.finish(code, "write that out"));
  }

  /// False when there is nothing to distribute.
  bool distribute() {
    Distribution plan = distributionOf(loop, context.facts);
    const LoopHintAttr &hint = *requests.distributeHint;
    if (plan.groups.size() < 2)
      return false;
    std::string message = "this loop's pragma asks to distribute it into " +
                          std::to_string(plan.groups.size()) + " loops";
    if (plan.whyNot || (plan.conflict && !context.option(IgnoreDependences))) {
      report(hint, "this loop is not distributed: " +
                       (plan.whyNot ? describe(*plan.whyNot) : describe(*plan.conflict, context)));
      return true;
    }
    if (plan.conflict) {
      message +=
          "; IgnoreDependences is set, so it is ignored that " + describe(*plan.conflict, context);
      expansion.builder.assume("the ignored dependence does not matter");
    }
    assumeApart(plan.hazards, expansion.builder, context.facts);
    if (plan.assumesNoWrap)
      expansion.builder.assume("no index in the loop wraps");
    std::string code = expansion.distribute(plan.groups, hint);
    report(hint, message, expansion.finish(code, "write that out"));
    return true;
  }

  const Loop &loop;
  CheckContext &context;
  LoopRequests requests;
  LoopExpansion expansion;
};

void run(CheckContext &context) {
  for (const Loop &loop : context.facts.loops.all())
    if (!loop.hints.empty())
      ExpandLoopPragmaCheck(loop, context).run();
}

constexpr OptionInfo Options[] = {IgnoreDependences, MaxLines};

} // namespace

extern const CheckInfo ExpandLoopPragma = {
    .name = "gpu-expand-loop-pragma",
    .category = Category::Performance,
    .summary = "an unroll or distribute pragma to carry out in the source",
    .run = run,
    .options = Options,
    .isOnByDefault = false};

} // namespace clang::gputidy
