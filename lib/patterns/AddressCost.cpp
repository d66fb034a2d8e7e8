// The optimizer turns an index into a running pointer only if it can prove that the 32-bit value
// never wraps. These are the ways in which it loses that proof.
#include "gpu-tidy/patterns/AddressCost.h"

#include "gpu-tidy/analysis/flow/Execution.h"
#include "gpu-tidy/analysis/loops/Invariance.h"
#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/analysis/syntax/Operation.h"

#include "clang/AST/ASTContext.h"

namespace clang::gputidy {
namespace {

/// The fix saves about three instructions.
constexpr Integer LongestLoopThatGains = 50;
constexpr Integer FewestTripsThatGain = 9;
/// With more in global memory, the other addresses keep the same arithmetic alive.
constexpr size_t MostAddressesThatGain = 3;
constexpr unsigned DeepestLocal = 8;

class SumShape {
public:
  SumShape(const Loop &loop, FunctionFacts &facts) : loop(loop), facts(facts) {}

  /// The terms of the index, with locals written out. A moving sum that is multiplied counts twice.
  unsigned termsOf(const Expr &outer, unsigned depth = 0) {
    const Expr &expr = *outer.IgnoreParenCasts();
    if (isConstant(expr, facts.context))
      return 0;
    if (const Expr *value = depth < DeepestLocal ? definitionOf(expr) : nullptr)
      return termsOf(*value, depth + 1);
    auto binary = binaryOf(expr);
    if (binary && BinaryOperator::isAdditiveOp(binary->opcode))
      return termsOf(*binary->left, depth) + termsOf(*binary->right, depth);
    if (binary && binary->opcode == BO_Mul)
      for (const Expr *factor : {binary->left, binary->right})
        if (facts.inductions.varies(facts.values.valueOf(*factor), loop) &&
            termsOf(*factor, depth + 1) > 1)
          return 4;
    return 1;
  }

private:
  const Expr *definitionOf(const Expr &expr) {
    const Access *read = facts.effects.accessOf(expr);
    if (!read || !variableOf(expr) || !read->origin.isLocal())
      return nullptr;
    const Access *write = facts.definitions.versionSeenBy(*read).write;
    return write ? Invariance::valueOf(*write) : nullptr;
  }

  const Loop &loop;
  FunctionFacts &facts;
};

} // namespace

/// Those a constant apart count as one.
static size_t globalAddressesIn(const Loop &loop, FunctionFacts &facts) {
  std::set<Polynomial> addresses;
  for (const Access &access : facts.effects.accessesIn(loop.repeated))
    if (access.lvalue && facts.objects.likelySpaceOf(access.origin) == Space::Global)
      addresses.insert(facts.values.addressOf(access).variablePart());
  return addresses.size();
}

bool mayLoseByRunning(const Loop &loop, bool isRebuilt, FunctionFacts &facts,
                      OptimizerModel &optimizer) {
  return globalAddressesIn(loop, facts) > MostAddressesThatGain || !loop.earlyExits.empty() ||
         (!isRebuilt && optimizer.sizeOfIteration(loop) > LongestLoopThatGains);
}

bool gainsByRunning(const AddressWalk &walk, FunctionFacts &facts, OptimizerModel &optimizer) {
  const Loop &loop = *walk.loop;
  // An index that several accesses share costs each of them less.
  size_t mostAddresses = MostAddressesThatGain - (walk.sites.size() > 1 ? 1 : 0);
  // A division, a math function or a wait for the block dwarfs the saving.
  return optimizer.sizeOfIteration(loop) <= LongestLoopThatGains && loop.children.empty() &&
         !hasAny(facts.effects.effectsIn(loop.repeated), Effect::Costly | Effect::Barrier) &&
         globalAddressesIn(loop, facts) <= mostAddresses &&
         facts.tripsOf(loop).bound.value_or(FewestTripsThatGain) >= FewestTripsThatGain;
}

std::optional<Rebuilt> whyRebuilt(const AddressWalk &walk, FunctionFacts &facts,
                                  OptimizerModel &optimizer) {
  const Loop &loop = *walk.loop;
  const IndexSite &site = walk.sites.front();
  // Addresses in shared memory have 32 bits themselves.
  if (walk.space == Space::Shared || facts.function.isDependentContext())
    return std::nullopt;
  const TripCount &trips = facts.tripsOf(loop);
  bool isUnrolled =
      trips.exact && optimizer.unrollingOf(loop) != OptimizerModel::Unrolling::Unlikely;
  bool isContiguous = magnitude(walk.step.constant().value_or(0)) == 1;
  const Expr &index = *site.indices.back().expr;
  // A named index is mostly what the condition tests, so it has to be worked out anyway.
  bool isConditional = !runsOnEveryIteration(*site.expr, loop, facts);
  bool isTested = isConditional && variableOf(written(index));
  if (walk.mayWrap && isTested)
    return std::nullopt;
  if (walk.mayWrap) {
    // Unrolled copies gain only by merging, which a start that is a multiple allows already.
    Polynomial start =
        facts.symbols.unwrapWide(facts.inductions.atStart(facts.values.valueOf(index), loop))
            .asMeant();
    return isUnrolled && (!isContiguous || start.dividedBy(*trips.exact).isKnown())
               ? std::nullopt
               : std::optional(Rebuilt::MayWrap);
  }
  if (isUnrolled || facts.context.getTypeSize(written(index).getType()) > 32)
    return std::nullopt;
  if (SumShape(loop, facts).termsOf(index) > 2)
    return Rebuilt::LongSum;
  if (isConditional && !isTested)
    return Rebuilt::UnderCondition;
  return std::nullopt;
}

} // namespace clang::gputidy
