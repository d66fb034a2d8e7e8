#include "gpu-tidy/analysis/CodeSize.h"

namespace clang::gputidy {

Integer sizeOfIteration(const Loop &loop, FunctionFacts &facts) {
  constexpr Integer Largest = Integer(1) << 40;
  Integer size = 0;
  for (const Stmt *node : facts.tree.nodesIn(*loop.body))
    if (facts.loops.around(*node) == &loop)
      size += facts.effects.costOf(*node);
  for (const Loop *inner : loop.children) {
    Integer copies = std::min(facts.tripsOf(*inner).exact.value_or(1), Largest);
    size = std::min(size + copies * sizeOfIteration(*inner, facts), Largest);
  }
  return std::max<Integer>(size, 1);
}

} // namespace clang::gputidy
