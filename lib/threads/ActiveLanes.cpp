// The part of SampleWave that follows its lanes through the branches.
#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/analysis/values/Conditions.h"
#include "gpu-tidy/threads/Waves.h"

#include "clang/Analysis/Analyses/PostOrderCFGView.h"

namespace clang::gputidy {

LaneValues SampleWave::truthOf(const Expr &condition) {
  if (auto binary = binaryOf(written(condition));
      binary && BinaryOperator::isLogicalOp(binary->opcode))
    return combine(truthOf(*binary->left), truthOf(*binary->right),
                   [&](Integer a, Integer b) { return binary->opcode == BO_LAnd ? a & b : a | b; });
  auto test = facts.values.comparisonOf(condition);
  if (!test)
    return {};
  LaneValues slack = valuesOf(test->slack, condition);
  if (!llvm::all_of(slack.values, [](const Polynomial &it) { return it.constant().has_value(); }))
    return {};
  return combine(slack, slack, [&](Integer it, Integer) { return Integer(test->holdsFor(it)); });
}

/// For a condition that all lanes see alike.
std::optional<bool> SampleWave::fixedOutcomeOf(const Expr &condition) {
  if (auto constant = integerConstantOf(condition, facts.context))
    return constant->getBoolValue();
  auto test = facts.values.comparisonOf(condition);
  const Loop *loop = facts.loops.around(condition);
  // Neither the first iteration nor an assumed size of the block speaks for the others.
  if (!test || (loop && facts.inductions.varies(test->slack, loop->outermost())) ||
      facts.symbols.mentions(
          test->slack, [&](SymbolId id) { return facts.symbols[id].kind == Symbol::Kind::Thread; }))
    return std::nullopt;
  LaneValues truth = truthOf(condition);
  return truth.isUniform() ? std::optional(truth[0] == 1) : std::nullopt;
}

LaneSet SampleWave::lanesInCase(const Expr &selector, const CFGBlock &target, LaneSet present) {
  const auto *label = dyn_cast_or_null<CaseStmt>(target.getLabel());
  LaneValues values = valuesOf(facts.values.valueOf(selector), selector);
  if (!label || label->caseStmtIsGNURange() || !values.isKnown() || values.isUniform())
    return present;
  auto wanted = facts.values.valueOf(*label->getLHS()).constant();
  for (unsigned lane = 0; lane < lanes; ++lane)
    if (auto value = values[lane].constant(); value && wanted && value != wanted)
      present.reset(lane);
  return present;
}

LaneSet SampleWave::lanesGoing(const CFGBlock &from, const CFGBlock &to, bool isFirst,
                               const LaneSet &present) {
  if (const auto *choice = dyn_cast_or_null<SwitchStmt>(from.getTerminatorStmt()))
    return lanesInCase(*choice->getCond(), to, present);
  const Expr *condition = from.succ_size() == 2 ? from.getLastCondition() : nullptr;
  return condition ? lanesPassing(*condition, isFirst, present) : present;
}

LaneSet SampleWave::lanesPassing(const Expr &condition, bool outcome, LaneSet present) {
  // Most conditions are those of counted loops, which every lane enters.
  if (const Loop *loop = facts.loops.around(condition);
      loop && loop->condition == &condition && facts.tripsOf(*loop).exact.value_or(0) > 0)
    return present;
  if (resolved(uniformity().of(condition)).isUniform())
    return fixedOutcomeOf(condition) == !outcome ? LaneSet(lanes) : present;
  auto test = facts.values.comparisonOf(condition);
  if (!test)
    return present;
  Comparison wanted = outcome ? *test : test->negated();
  LaneValues slack = valuesOf(wanted.slack, condition);
  if (!slack.isKnown())
    return present;
  LaneSet passing = present;
  for (unsigned lane : present.set_bits()) {
    // No later block passes an upper limit more easily than the first.
    bool isUpperLimit = wanted.kind == Comparison::Kind::NotNegative &&
                        llvm::all_of(slack[lane].terms(), [](const Polynomial::Term &it) {
                          return it.factors.empty() || it.coefficient < 0;
                        });
    if (auto known = (isUpperLimit ? inFirstBlock(slack[lane]) : slack[lane]).constant())
      passing[lane] = wanted.holdsFor(*known);
    else if (wanted.kind == Comparison::Kind::Zero)
      // Which lanes equal a run-time value is unknown, but they equal each other.
      passing[lane] = slack[lane] == slack[present.find_first()];
  }
  // What none passes at first, any may in a later iteration.
  const Loop *loop = facts.loops.around(condition);
  bool mayPassLater = passing.none() && loop && loop->condition != &condition &&
                      facts.inductions.varies(wanted.slack, loop->outermost());
  return mayPassLater ? present : passing;
}

void SampleWave::findLanes() {
  const CFG &graph = facts.flow.graph();
  lanesOfBlock.assign(graph.getNumBlockIDs(), LaneSet(lanes));
  lanesOfBlock[graph.getEntry().getBlockID()] = lanesAtEntry();
  llvm::DenseMap<const CFGBlock *, SmallVector<const CFGBlock *, 1>> exits;
  for (const Loop &loop : facts.loops.all())
    if (loop.exit)
      exits[loop.header].push_back(loop.exit);
  LaneSet finished(graph.getNumBlockIDs());
  for (const CFGBlock *block : PostOrderCFGView(&graph)) {
    finished.set(block->getBlockID());
    LaneSet present = lanesOfBlock[block->getBlockID()];
    // Whoever enters a loop leaves it some time.
    for (const CFGBlock *exit : exits.lookup(block))
      lanesOfBlock[exit->getBlockID()] |= present;
    for (auto [index, next] : llvm::enumerate(block->succs()))
      if (next && !finished[next->getBlockID()] && present.any())
        lanesOfBlock[next->getBlockID()] |= lanesGoing(*block, *next, index == 0, present);
  }
}

LaneSet SampleWave::lanesAtEntry() {
  return caller ? caller->lanesAt(*call.expr) : LaneSet(lanes, true);
}

LaneSet SampleWave::lanesAt(const Stmt &node) {
  if (lanesOfBlock.empty())
    findLanes();
  return lanesOfBlock[facts.flow.positionOf(node).block->getBlockID()];
}

/// Keeps the lanes whose value can lie within `width` of the first one's.
static void keepWithin(Integer width, const LaneValues &values, LaneSet &present) {
  // Where the values are constants, the lanes are known and have been picked already.
  if (!values.isKnown() || present.none() || values[0].constant())
    return;
  const Polynomial &first = values[present.find_first()];
  for (unsigned lane = 0; lane < present.size(); ++lane)
    if (auto distance = (values[lane] - first).constant(); distance && magnitude(*distance) > width)
      present.reset(lane);
}

LaneSet SampleWave::lanesTogetherAt(const Stmt &node) {
  const CFGBlock &block = *facts.flow.positionOf(node).block;
  auto [entry, isNew] = lanesTogether.try_emplace(&block);
  if (!isNew)
    return entry->second;
  LaneSet present = lanesAt(node);
  if (caller)
    if (LaneSet entering = caller->lanesTogetherAt(*call.expr); entering.anyCommon(present))
      present &= entering;
  Conditions known(facts.values, facts.flow, block);
  SmallVector<Polynomial> slacks;
  for (const Comparison &fact : known.facts())
    if (fact.kind == Comparison::Kind::NotNegative)
      slacks.push_back(facts.symbols.unwrapWide(inFirstIteration(fact.slack, node)).asMeant());
  for (auto [index, lower] : llvm::enumerate(slacks))
    for (const Polynomial &upper : llvm::drop_begin(slacks, index + 1))
      if (auto width = (lower + upper).constant(); width && *width >= 0)
        keepWithin(*width, evaluate(lower), present);
  return entry->second = present;
}

} // namespace clang::gputidy
