#include "gpu-tidy/threads/Divergence.h"

#include "gpu-tidy/program/LaunchConstants.h"

#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/SetVector.h"

namespace clang::gputidy {
namespace {

using Kind = Divergence::Kind;

/// The nearest branches are the telling ones, and a limit keeps long functions linear.
constexpr Limit Branches{64, "branches before a barrier"};

/// The `if`, loop or `switch` that the condition belongs to, or else its statement.
const Stmt &ownerOf(const Expr &condition, const SyntaxTree &tree) {
  const Stmt *owner = &condition;
  while (isa<Expr, DeclStmt>(owner) && !tree.isStatement(*owner) && tree.parentOf(*owner))
    owner = tree.parentOf(*owner);
  return *owner;
}

bool isSettledByRanges(const Comparison &test, const Symbols &symbols) {
  Interval range = symbols.rangeOf(test.slack);
  return range.lowest > 0 || range.highest < 0 ||
         (range.lowest == 0 && test.kind == Comparison::Kind::NotNegative);
}

bool mentions(ThreadIndex::Kind kind, const Polynomial &value, const Symbols &symbols) {
  return symbols.mentions(value, [&](SymbolId id) {
    return symbols[id].kind == Symbol::Kind::Thread && symbols[id].index.kind == kind;
  });
}

/// In a template that nothing instantiates, an argument may be the block's size.
bool mayBeAboutBlockSize(const Polynomial &slack, const Symbols &symbols) {
  return symbols.mentionsTemplateParameter(slack) &&
         !mentions(ThreadIndex::Kind::Block, slack, symbols) &&
         !symbols.mentions(slack,
                           [&](SymbolId id) { return symbols[id].kind == Symbol::Kind::Stored; });
}

bool isAlikeInEachIteration(const Expr &condition, const Comparison &test, FunctionFacts &facts,
                            SampleWave &block) {
  // All that is not known of the test's slack, in any iteration, is a multiple of this.
  Integer unit = 0;
  Polynomial slack = test.slack;
  for (const Loop *loop = facts.loops.around(condition); loop; loop = loop->parent) {
    LaneValues step = block.valuesOf(facts.inductions.strideOf(slack, *loop), condition);
    if (!step.isUniform())
      return facts.tripsOf(*loop).exact && loop->condition == &condition;
    unit = greatestCommonDivisor(unit, step[0].commonDivisor());
    slack = facts.inductions.atStart(slack, *loop);
  }
  LaneValues first = block.valuesOf(slack, condition);
  if (!first.isKnown() || first.isUniform())
    return first.isKnown();
  unit = greatestCommonDivisor(unit, first[0].variablePart().commonDivisor());
  // A larger block than the assumed one may part the threads.
  bool followsSize = mentions(ThreadIndex::Kind::BlockSize, slack, facts.symbols);
  if (unit == 0)
    return (followsSize || block.shape.source != BlockShape::Source::Assumed) &&
           block.truthOf(condition).isUniform();
  auto multipleBelow = [&](const Polynomial &it) { return it - modulo(it.constantTerm(), unit); };
  return test.kind == Comparison::Kind::NotNegative &&
         llvm::all_of(first.values, [&](const Polynomial &it) {
           return multipleBelow(it) == multipleBelow(first[0]);
         });
}

/// All threads of a block as launched start alike, and each counter moves alike.
bool staysUniform(const Expr &condition, const Comparison &test, FunctionFacts &facts,
                  SampleWave &block) {
  if (block.shape.source != BlockShape::Source::Launch ||
      !block.valuesOf(test.slack, condition).isUniform())
    return false;
  for (const Loop *loop = facts.loops.around(condition); loop; loop = loop->parent)
    for (const Induction &it : facts.inductions.of(*loop))
      if (facts.inductions.dependsOn(test.slack, it) &&
          (!block.valuesOf(it.step, condition).isUniform() ||
           !block.valuesOf(it.start, condition).isUniform()))
        return false;
  return true;
}

/// With `32 * n` for an `n` that every launch makes a multiple of 32.
Comparison inLaunchedUnits(Comparison test, FunctionFacts &facts, Program &program) {
  test.slack = facts.symbols.substitute(test.slack, [&](SymbolId id) -> std::optional<Polynomial> {
    const ParmVarDecl *parameter = parameterOf(facts.symbols[id], facts.symbols);
    if (!parameter || valueAtEveryLaunch(*parameter, program))
      return std::nullopt;
    return Polynomial::of(id) * divisorAtEveryLaunch(*parameter, program);
  });
  return test;
}

/// It tests `threadIdx.x`, give or take whole blocks, against what the launches make whole blocks.
bool testsBlockExtent(const Expr &condition, const Comparison &test, FunctionFacts &facts,
                      Program &program) {
  if (test.kind != Comparison::Kind::NotNegative)
    return false;
  return llvm::any_of(llvm::seq(3U), [&](unsigned axis) {
    Polynomial thread = facts.values.valueOf(ThreadIndex{ThreadIndex::Kind::Thread, axis});
    Polynomial extent = facts.values.valueOf(ThreadIndex{ThreadIndex::Kind::BlockSize, axis});
    auto withoutBlocks = [&](const Polynomial &it) {
      Polynomial meant = facts.symbols.unwrapWide(it).asMeant();
      return facts.symbols.substitute(meant, [&](SymbolId id) {
        return Polynomial::of(id) == extent ? std::optional(Polynomial()) : std::nullopt;
      });
    };
    Polynomial slack = facts.symbols.unwrapWide(test.slack).asMeant();
    for (const Loop *loop = facts.loops.around(condition); loop; loop = loop->parent) {
      if (withoutBlocks(facts.inductions.strideOf(slack, *loop)).constant() != 0)
        return false;
      slack = facts.inductions.atStart(slack, *loop);
    }
    slack = withoutBlocks(slack);
    return slack.isKnown() &&
           llvm::any_of(std::array{slack + thread + 1, thread - slack},
                        [&](const Polynomial &bound) {
                          return fillsBlocksAtEveryLaunch(bound, facts.symbols, facts.function,
                                                          axis, program);
                        });
  });
}

/// The condition mentions the thread to no effect, as in `for (i = threadIdx.x; i < 1024; i +=
/// 256)`.
bool isAlikeAfterAll(const Expr &condition, FunctionFacts &facts, SampleWave &block,
                     Program &program) {
  // In a template that nothing instantiates, the arguments may well even out the counts.
  if (const Loop *loop = facts.loops.around(condition);
      loop && loop->condition == &condition && condition.isInstantiationDependent())
    return true;
  auto test = facts.values.comparisonOf(condition);
  return test &&
         (isSettledByRanges(*test, facts.symbols) ||
          mayBeAboutBlockSize(test->slack, facts.symbols) ||
          isAlikeInEachIteration(condition, inLaunchedUnits(*test, facts, program), facts, block) ||
          staysUniform(condition, *test, facts, block) ||
          testsBlockExtent(condition, *test, facts, program) ||
          isSettledByGrid(*test, facts.symbols, facts.function, program));
}

std::optional<Kind> kindOf(const Stmt &owner, const Stmt &node, const SyntaxTree &tree) {
  if (tree.contains(owner, node))
    return loopBodyOf(owner) ? Kind::Loop : Kind::Branch;
  auto holds = [&](auto isWanted) { return llvm::any_of(tree.nodesIn(owner), isWanted); };
  if (holds(llvm::IsaPred<ReturnStmt>))
    return Kind::Return;
  // What is left are failed assertions, which end the whole kernel.
  return !loopBodyOf(owner) && holds(llvm::IsaPred<BreakStmt, ContinueStmt, GotoStmt>)
             ? std::optional(Kind::Jump)
             : std::nullopt;
}

/// Nothing if one of them stands in a loop or under a further condition.
std::optional<unsigned> barriersIn(const Stmt *arm, const SyntaxTree &tree, Threads &threads) {
  unsigned count = 0;
  for (const Stmt *node : arm ? tree.nodesIn(*arm) : ArrayRef<const Stmt *>()) {
    if (!threads.barriers.mayWaitForBlock(*node))
      continue;
    const Stmt *statement = tree.statementOf(*node);
    if (barrierScopeOf(*node) != BarrierScope::Block || !isa<Expr, AsmStmt>(statement) ||
        (statement != arm && tree.parentOf(*statement) != arm))
      return std::nullopt;
    ++count;
  }
  return count;
}

bool hasMatchedArms(const Stmt &owner, const SyntaxTree &tree, SampleWave &block,
                    Threads &threads) {
  const auto *branch = dyn_cast<IfStmt>(&owner);
  if (!branch)
    return false;
  auto first = barriersIn(branch->getThen(), tree, threads);
  auto second = barriersIn(branch->getElse(), tree, threads);
  // Where loops or callees hide the counts, nothing shows that they differ.
  if (first == 0U || second == 0U || (first && second && first != second))
    return false;
  LaneValues truth = block.truthOf(*branch->getCond());
  return truth.isKnown() && llvm::all_of(llvm::seq(block.lanes), [&](unsigned lane) {
           return truth[lane] == truth[lane - (lane % threads.target.waveSize)];
         });
}

bool partsBlocks(const Expr &condition, FunctionFacts &facts) {
  auto test = facts.values.comparisonOf(condition);
  return test && mentions(ThreadIndex::Kind::Block, test->slack, facts.symbols) &&
         !isSettledByRanges(*test, facts.symbols) &&
         !mentions(ThreadIndex::Kind::GridSize, test->slack, facts.symbols);
}

std::optional<Divergence> divergenceIn(SampleWave &block, const Stmt &node, FunctionFacts &facts,
                                       Threads &threads) {
  Uniformity &uniformity = threads.uniformities.of(facts);
  const CFGBlock &place = *facts.flow.positionOf(node).block;
  std::optional<Divergence> gravest;
  llvm::SetVector<const CFGBlock *> branches(llvm::from_range, facts.flow.controllersOf(place));
  for (size_t next = 0; next < branches.size() && !Branches.isPassedBy(next + 1); ++next) {
    const CFGBlock &branch = *branches[next];
    branches.insert_range(facts.flow.controllersOf(branch));
    const Expr *condition = branch.getLastCondition();
    if (!condition || (gravest && gravest->kind >= Kind::Jump))
      continue;
    const Stmt &owner = ownerOf(*condition, facts.tree);
    auto kind = kindOf(owner, node, facts.tree);
    if (!kind)
      continue;
    bool isAlike = !block.resolved(uniformity.of(*condition)).has(Variation::Axes) ||
                   isAlikeAfterAll(*condition, facts, block, threads.program);
    if ((isAlike &&
         (barrierScopeOf(node) != BarrierScope::Grid || !partsBlocks(*condition, facts))) ||
        block.lanesAt(*condition).none())
      continue;
    Divergence found{*kind, condition};
    if (isAlike) {
      found.kind = Kind::Blocks;
    } else if (*kind == Kind::Branch && hasMatchedArms(owner, facts.tree, block, threads)) {
      found.kind = Kind::MatchedArms;
    } else if (*kind == Kind::Return) {
      found.slot = unwrittenSlotOf(*condition, node, facts, block);
      found.kind = found.slot ? Kind::ReturnBeforeWrite : Kind::Return;
    }
    if (!gravest || found.kind > gravest->kind)
      gravest = found;
  }
  return gravest;
}

} // namespace

std::optional<Divergence> divergenceAt(const Stmt &barrier, FunctionFacts &facts,
                                       Threads &threads) {
  if (!threads.barriers.mayWaitForBlock(barrier))
    return std::nullopt;
  if (barrierScopeOf(barrier) == BarrierScope::Grid ||
      threads.uniformities.of(facts)
          .ofReaching(*facts.flow.positionOf(barrier).block)
          .isDivergent())
    for (const auto &block : threads.waves.in(facts, Waves::Extent::WholeBlock))
      if (auto found = divergenceIn(*block, barrier, facts, threads);
          found && threads.barriers.waitsForBlock(barrier, *block))
        return found;
  return std::nullopt;
}

} // namespace clang::gputidy
