#include "gpu-tidy/patterns/ForgottenCounter.h"

namespace clang::gputidy {

const VarDecl *forgottenCounterOf(const Loop &loop, FunctionFacts &facts) {
  const auto *test = loop.condition ? dyn_cast<BinaryOperator>(&written(*loop.condition)) : nullptr;
  if (!test || !test->isRelationalOp() || !loop.testsFirst() || loop.isIrregular ||
      !loop.earlyExits.empty() || test->isInstantiationDependent() ||
      facts.hasTemplateBranch(*loop.stmt) || !facts.effects.isPure(*test))
    return nullptr;
  const VarDecl *counter = nullptr;
  for (const Access &read : facts.effects.accessesIn(*test)) {
    if (!read.origin.isLocal() || !facts.effects.writesTo(read.origin, loop.repeated).empty() ||
        facts.variables.isAddressTaken(*read.origin.variable()) ||
        facts.variables.isCapturedByReference(*read.origin.variable()))
      return nullptr;
    if (!counter && !read.origin.variable()->getType().isConstQualified())
      counter = read.origin.variable();
  }
  return counter;
}

} // namespace clang::gputidy
