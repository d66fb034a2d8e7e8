#include "gpu-tidy/analysis/FunctionFacts.h"

#include "gpu-tidy/target/DeviceCode.h"

namespace clang::gputidy {

std::variant<std::unique_ptr<FunctionFacts>, FunctionFacts::Refusal>
FunctionFacts::build(const FunctionDecl &function, SharedFacts &shared) {
  GPU_TIDY_ASSERT(function.getBody(), "the function has a body");
  if (const SyntaxTree &tree = shared.effects.treeOf(function);
      Nesting.isPassedBy(tree.depth()) || Nodes.isPassedBy(tree.nodes().size()))
    return Refusal::TooLarge;
  const FunctionEffects &effects = *shared.effects.effectsOf(function);
  std::unique_ptr<FlowGraph> graph = FlowGraph::build(function, effects.tree());
  if (!graph)
    return Refusal::NoFlowGraph;
  return std::make_unique<FunctionFacts>(function, shared, effects, std::move(graph));
}

FunctionFacts::FunctionFacts(const FunctionDecl &function, SharedFacts &shared,
                             const FunctionEffects &effects, std::unique_ptr<FlowGraph> graph)
    : function(function), context(function.getASTContext()), trees(shared.effects.syntaxTrees()),
      variables(shared.objects.variables), origins(shared.objects.origins), objects(shared.objects),
      effects(effects), tree(effects.tree()), graph(std::move(graph)), flow(*this->graph),
      loops(effects, flow, context), definitions(objects, effects, flow),
      values(function, objects, effects, flow, definitions), symbols(values.symbols()),
      inductions(effects, flow, loops, values), accesses(objects, effects, values) {
  for (const FunctionDecl *level : {&function, &outermostFunction(function)}) {
    const FunctionDecl *pattern = level->getTemplateInstantiationPattern();
    if (pattern || level->isDependentContext())
      if (const auto &dependents = shared.dependentsIn(pattern ? *pattern : *level);
          !dependents.isEmpty())
        templates.push_back(&dependents);
    if (level == &outermostFunction(function))
      break;
  }
}

bool FunctionFacts::hasTemplateType(const Expr &expr) const {
  return llvm::any_of(templates, [&](const auto *it) { return it->hasTypeOf(expr); });
}

bool FunctionFacts::hasTemplateValue(const Expr &expr) const {
  return llvm::any_of(templates, [&](const auto *it) { return it->hasValueOf(expr); });
}

bool FunctionFacts::hasCodeThatPackRepeats() const {
  return llvm::any_of(templates, std::mem_fn(&DependentExpressions::repeatsCode));
}

bool FunctionFacts::hasTemplateBranch(const Stmt &stmt) const {
  return isFromTemplate() && llvm::any_of(tree.nodesIn(stmt), [&](const Stmt *node) {
           const auto *branch = dyn_cast<IfStmt>(node);
           return branch && branch->isConstexpr();
         });
}

const TripCount &FunctionFacts::tripsOf(const Loop &loop) {
  GPU_TIDY_ASSERT(tree.regionOf(*loop.stmt).end != 0, "the loop is this function's");
  auto found = trips.find(&loop);
  if (found == trips.end())
    found = trips.emplace(&loop, countTrips(loop, inductions, values)).first;
  return found->second;
}

} // namespace clang::gputidy
