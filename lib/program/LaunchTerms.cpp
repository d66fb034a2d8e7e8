#include "gpu-tidy/program/LaunchTerms.h"

#include "HostValues.h"
#include "gpu-tidy/analysis/syntax/Operation.h"

namespace clang::gputidy {

LaunchTerms termsOf(const Launch &launch, Symbols &symbols, Program &program) {
  GPU_TIDY_ASSERT(launch.blockArgument(), "the launch has parsed");
  HostValues values(launch.caller->getASTContext(), launch.wrappers, program.trees,
                    program.variables, &symbols);
  LaunchTerms terms{values.extentsOf(*launch.gridArgument()),
                    values.extentsOf(*launch.blockArgument()),
                    values.valueOf(*launch.sharedBytesArgument())};
  for (const Expr *argument : launch.expr->arguments())
    terms.arguments.push_back(argument->getType()->isPointerType() ? values.bytesFrom(*argument)
                                                                   : values.valueOf(*argument));
  for (const Launch::Condition &condition : launch.conditions)
    for (const Expr *test : operandsOfChain(*condition.test, condition.holds ? BO_LAnd : BO_LOr))
      if (auto comparison = values.comparisonOf(*test))
        terms.conditions.push_back(condition.holds ? *comparison : comparison->negated());
  for (auto [selector, value] : launch.cases)
    terms.conditions.push_back(
        {Comparison::Kind::Zero, values.valueOf(*selector) - values.valueOf(*value)});
  return terms;
}

} // namespace clang::gputidy
