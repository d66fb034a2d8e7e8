#include "gpu-tidy/analysis/flow/FlowGraph.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/SetVector.h"

namespace clang::gputidy {

/// Each block's dominance frontier, by block number. Clang's and LLVM's calculators walk all that a
/// block dominates for each query, which is most of a long function.
static auto frontiersOf(const CFG &graph, const auto &tree, auto incoming) {
  std::vector<SmallVector<const CFGBlock *, 1>> frontiers(graph.getNumBlockIDs());
  for (const CFGBlock *join : graph)
    for (const CFGBlock *from : incoming(*join)) {
      const DomTreeNode *top = tree.getNode(join);
      for (const DomTreeNode *node = top && from ? tree.getNode(from) : nullptr;
           node && node->getBlock() && node != top->getIDom(); node = node->getIDom()) {
        auto &frontier = frontiers[node->getBlock()->getBlockID()];
        if (!frontier.empty() && frontier.back() == join)
          break;
        frontier.push_back(join);
      }
    }
  return frontiers;
}

/// Every `=` and `+=` works out its right side first, but Clang's graph knows that only of the
/// built-in `=`. So the two sides change places while the graph is built.
static void swapSidesOfAssignments(const SyntaxTree &tree) {
  for (const Stmt *node : tree.nodes())
    if (const auto *call = dyn_cast<CXXOperatorCallExpr>(node); call && call->isAssignmentOp()) {
      Expr **sides = const_cast<CXXOperatorCallExpr *>(call)->getArgs();
      std::swap(sides[0], sides[1]);
    } else if (const auto *update = dyn_cast<CompoundAssignOperator>(node)) {
      auto left = const_cast<CompoundAssignOperator *>(update)->child_begin();
      std::swap(*left, *std::next(left));
    }
}

/// Clang takes a `switch` over all enumerators to match one, but an enum can hold other values.
static void restoreDefaultEdges(CFG &graph) {
  for (CFGBlock *block : graph)
    if (isa_and_nonnull<SwitchStmt>(block->getTerminatorStmt()))
      for (CFGBlock::AdjacentBlock &edge : block->succs())
        if (CFGBlock *target = edge.isReachable() ? nullptr : edge.getPossiblyUnreachableBlock()) {
          edge = {target, true};
          for (CFGBlock::AdjacentBlock &back : target->preds())
            if (!back.isReachable() && back.getPossiblyUnreachableBlock() == block)
              back = {block, true};
        }
}

std::unique_ptr<FlowGraph> FlowGraph::build(const FunctionDecl &function, const SyntaxTree &tree) {
  CFG::BuildOptions options;
  options.setAllAlwaysAdd();
  options.PruneTriviallyFalseEdges = false;
  options.AddInitializers = true;
  swapSidesOfAssignments(tree);
  std::unique_ptr<CFG> graph =
      CFG::buildCFG(&function, function.getBody(), &function.getASTContext(), options);
  swapSidesOfAssignments(tree);
  if (!graph)
    return nullptr;
  restoreDefaultEdges(*graph);
  return std::make_unique<FlowGraph>(std::move(graph), tree);
}

FlowGraph::FlowGraph(std::unique_ptr<CFG> graph, const SyntaxTree &tree)
    : cfg(std::move(graph)), tree(tree), positions(tree.nodes().size() + 1), dominators(cfg.get()) {
  auto place = [&](const Stmt &node, Position position) {
    if (Position &first = positions[tree.numberOf(node)]; !first.block)
      first = position;
  };
  for (const CFGBlock *block : *cfg)
    for (unsigned index = 0; index < block->size(); ++index)
      if (auto element = (*block)[index].getAs<CFGStmt>()) {
        place(*element->getStmt(), {block, index});
        if (const auto *declaration = dyn_cast<DeclStmt>(element->getStmt()))
          for (const Decl *decl : declaration->decls()) {
            declarations[decl] = {block, index};
            // The graph splits `int a, b;` into statements of its own making.
            if (const DeclStmt *whole = tree.declarationOf(*decl))
              place(*whole, {block, index});
          }
      }
  for (const CFGBlock *block : *cfg)
    if (const Stmt *terminator = block->getTerminatorStmt())
      place(*terminator, Position::endOf(*block));
  positions.back() = {};
}

CFGPostDomTree &FlowGraph::postDominators() const {
  return postDominatorTree ? *postDominatorTree : postDominatorTree.emplace(cfg.get());
}

ArrayRef<const CFGBlock *> FlowGraph::controllersOf(const CFGBlock &block) const {
  if (controllers.empty())
    controllers =
        frontiersOf(*cfg, postDominators().getBase(), [](auto &it) { return it.succs(); });
  return controllers[block.getBlockID()];
}

Position FlowGraph::positionOf(const Stmt &node) const {
  const auto *expr = dyn_cast<Expr>(&node);
  for (const Stmt *current = expr ? expr->IgnoreParens() : &node; current;
       current = tree.parentOf(*current))
    if (Position found = positions[tree.numberOf(*current)]; found.block)
      return found;
  return {&cfg->getEntry(), 0};
}

Position FlowGraph::positionOf(const Access &access) const {
  Position found = access.declared ? declarations.lookup(access.declared) : Position();
  return found.block ? found : positionOf(*access.at);
}

Position FlowGraph::startOf(const Stmt &stmt) const {
  if (auto known = starts.find(&stmt); known != starts.end())
    return known->second;
  std::optional<Position> first;
  Region region = tree.regionOf(stmt);
  for (Position found : ArrayRef(positions).slice(region.begin, region.end - region.begin))
    if (found.block && (!first || dominates(found, *first)))
      first = found;
  return starts[&stmt] = first.value_or(positionOf(stmt));
}

bool FlowGraph::isReachable(const CFGBlock &block) const {
  return dominators.isReachableFromEntry(&block);
}

bool FlowGraph::dominates(const CFGBlock &a, const CFGBlock &b) const {
  return dominators.dominates(&a, &b);
}

bool FlowGraph::dominates(Position a, Position b) const {
  return a.block == b.block ? a.index <= b.index : dominates(*a.block, *b.block);
}

bool FlowGraph::isLoopHeader(const CFGBlock &block) const {
  return llvm::any_of(block.preds(), [&](const CFGBlock *from) {
    return from && isReachable(*from) && dominates(block, *from);
  });
}

bool FlowGraph::postDominates(const CFGBlock &a, const CFGBlock &b) const {
  return postDominators().dominates(&a, &b);
}

bool FlowGraph::followsEachTime(const CFGBlock &later, const CFGBlock &earlier) const {
  // In a `for (;;)`, a block can post-dominate one whose `continue` skips it.
  return &later == &earlier || (postDominates(later, earlier) &&
                                llvm::none_of(earlier.succs(), [&](const CFGBlock *next) {
                                  return next && reaches(*next, earlier, &later);
                                }));
}

const CFGBlock *FlowGraph::immediateDominator(const CFGBlock &block) const {
  const DomTreeNode *node = dominators.getBase().getNode(&block);
  return node && node->getIDom() ? node->getIDom()->getBlock() : nullptr;
}

const CFGBlock *FlowGraph::commonPostDominator(const CFGBlock &a, const CFGBlock &b) const {
  return postDominators().findNearestCommonDominator(&a, &b);
}

SmallVector<const CFGBlock *> FlowGraph::joinsOf(ArrayRef<const CFGBlock *> blocks) const {
  if (frontiers.empty())
    frontiers = frontiersOf(*cfg, dominators.getBase(), [](auto &it) { return it.preds(); });
  llvm::SmallSetVector<const CFGBlock *, 8> joins;
  for (const CFGBlock *block : blocks)
    joins.insert_range(frontiers[block->getBlockID()]);
  for (size_t next = 0; next < joins.size(); ++next)
    joins.insert_range(frontiers[joins[next]->getBlockID()]);
  return {joins.begin(), joins.end()};
}

bool FlowGraph::reaches(const CFGBlock &from, const CFGBlock &to,
                        ArrayRef<const CFGBlock *> avoided) {
  llvm::SmallPtrSet<const CFGBlock *, 16> seen(avoided.begin(), avoided.end());
  SmallVector<const CFGBlock *> pending = {&from};
  while (!pending.empty()) {
    const CFGBlock *block = pending.pop_back_val();
    if (!block || !seen.insert(block).second)
      continue;
    if (block == &to)
      return true;
    pending.append(block->succ_begin(), block->succ_end());
  }
  return false;
}

} // namespace clang::gputidy
