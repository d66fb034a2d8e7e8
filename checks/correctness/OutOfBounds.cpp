#include "../support/WitnessNotes.h"

#include "llvm/Support/FormatVariadic.h"

namespace clang::gputidy {

namespace {

std::optional<Fix> tightened(const Expr &guard, CheckContext &context) {
  const auto *test = dyn_cast<BinaryOperator>(&guard);
  if (!test)
    return std::nullopt;
  // Whichever side the index is on, only the case of equal sides changes.
  BinaryOperatorKind opcode =
      BinaryOperator::reverseComparisonOp(BinaryOperator::negateComparisonOp(test->getOpcode()));
  CodeBuilder builder = context.newFix(guard);
  builder.replace(builder.spanOf(test->getOperatorLoc()),
                  BinaryOperator::getOpcodeStr(opcode).str());
  builder.assume(
      "an index equal to the bound is meant to be left out, with all that is done for it");
  return builder.finish("leave the bound out", guard.getSourceRange());
}

Finding findingOf(const Overrun &overrun, CheckContext &context) {
  const Deed &deed = overrun.deed;
  const Deed &other = overrun.other;
  std::string quoted = context.quote(*deed.expr);
  if (overrun.kind == Overrun::Kind::LooseGuard) {
    Finding finding = findingFor(
        overrun, quoted + " is off by one: the index that equals the bound reaches memory",
        other.thread + " passes the guard and " + describe(other));
    finding.notes.front().location = other.expr->getBeginLoc();
    finding.fix = tightened(*deed.expr, context);
    return finding;
  }
  std::string witness = deed.thread + " " + describe(deed);
  if (overrun.kind == Overrun::Kind::Unchecked)
    return findingFor(overrun,
                      quoted + " is not checked against the bound that its index has elsewhere",
                      witness, {{other.expr->getBeginLoc(), "the index is checked here"}});
  if (overrun.kind == Overrun::Kind::Before)
    return findingFor(overrun, quoted + " lies before the start of its array", witness);
  return findingFor(overrun,
                    quoted + " lies past the end of " +
                        (overrun.isDynamic ? "the dynamic shared memory" : "its array"),
                    llvm::formatv("{0}, but {1} {2} bytes", witness,
                                  overrun.isDynamic ? "the launch gives" : "the array has",
                                  toString(overrun.bytes)));
}

void run(CheckContext &context) {
  for (const Overrun &overrun : context.hazards.in(context.facts.function).overruns)
    context.report(findingOf(overrun, context));
}

} // namespace

extern const CheckInfo OutOfBounds = {
    .name = "gpu-out-of-bounds",
    .category = Category::Correctness,
    .summary = "an index outside its array, or a guard that lets one through",
    .run = run};

} // namespace clang::gputidy
