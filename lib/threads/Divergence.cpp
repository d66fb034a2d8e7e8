#include "gpu-tidy/threads/Divergence.h"

#include "EvenTests.h"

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
                   isAlikeAfterAll(*condition, facts, block, threads);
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
