#pragma once

#include "gpu-tidy/analysis/memory/Effects.h"

#include "clang/Analysis/Analyses/Dominators.h"
#include "clang/Analysis/CFG.h"

#include <memory>

namespace clang::gputidy {

/// Just before the element `index` of a block.
struct Position {
  const CFGBlock *block = nullptr;
  unsigned index = 0;

  bool operator==(const Position &) const = default;

  static Position endOf(const CFGBlock &block) { return {&block, block.size()}; }
};

/// Clang's control-flow graph of one function, with dominance and the place of every node in it.
/// Constant conditions keep both branches, so all instantiations of a template have one shape.
class FlowGraph {
public:
  /// Null when Clang cannot build the graph.
  static std::unique_ptr<FlowGraph> build(const FunctionDecl &function, const SyntaxTree &tree);

  FlowGraph(std::unique_ptr<CFG> graph, const SyntaxTree &tree);

  const CFG &graph() const { return *cfg; }

  /// Where the node itself is evaluated, after its operands.
  Position positionOf(const Stmt &node) const;
  Position positionOf(const Access &access) const;
  /// Before anything in the statement is evaluated.
  Position startOf(const Stmt &stmt) const;

  bool isReachable(const CFGBlock &block) const;
  bool dominates(const CFGBlock &a, const CFGBlock &b) const;
  /// Every path to `b` passes `a` first.
  bool dominates(Position a, Position b) const;
  /// Some edge leads back to it from a block that it dominates.
  bool isLoopHeader(const CFGBlock &block) const;
  bool postDominates(const CFGBlock &a, const CFGBlock &b) const;
  /// Each time that `earlier` runs, `later` does before `earlier` runs again.
  bool followsEachTime(const CFGBlock &later, const CFGBlock &earlier) const;
  const CFGBlock *immediateDominator(const CFGBlock &block) const;
  const CFGBlock *commonPostDominator(const CFGBlock &a, const CFGBlock &b) const;

  /// Where paths that passed different ones of `blocks` meet: their iterated dominance frontier.
  SmallVector<const CFGBlock *> joinsOf(ArrayRef<const CFGBlock *> blocks) const;

  /// The blocks whose branch decides directly whether this one runs.
  ArrayRef<const CFGBlock *> controllersOf(const CFGBlock &block) const;

  /// Some path leads from `from` to `to` without entering a block of `avoided`.
  static bool reaches(const CFGBlock &from, const CFGBlock &to, ArrayRef<const CFGBlock *> avoided);

private:
  using Frontiers = std::vector<SmallVector<const CFGBlock *, 1>>;

  CFGPostDomTree &postDominators() const;

  std::unique_ptr<CFG> cfg;
  const SyntaxTree &tree;
  /// By node number. No block for a node that is no element of the graph.
  std::vector<Position> positions;
  llvm::DenseMap<const Decl *, Position> declarations;
  // Clang's trees have no const interface.
  mutable CFGDomTree dominators;
  // These are filled on first use.
  mutable std::optional<CFGPostDomTree> postDominatorTree;
  mutable llvm::DenseMap<const Stmt *, Position> starts;
  mutable Frontiers frontiers;
  mutable Frontiers controllers;
};

} // namespace clang::gputidy
