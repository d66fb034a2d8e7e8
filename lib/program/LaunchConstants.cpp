#include "gpu-tidy/program/LaunchConstants.h"

#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/analysis/syntax/Identity.h"
#include "gpu-tidy/analysis/syntax/Operation.h"

namespace clang::gputidy {
namespace {

std::optional<Integer>
agreedBy(const FunctionDecl &kernel, Program &program,
         llvm::function_ref<std::optional<Integer>(const Launch &)> valueAt) {
  const KernelLaunches &launches = program.launches.of(kernel);
  if (launches.coverage == KernelLaunches::Coverage::Some)
    return std::nullopt;
  auto first = valueAt(launches.all.front());
  return first && llvm::all_of(launches.all, [&](const Launch &it) { return valueAt(it) == first; })
             ? first
             : std::nullopt;
}

std::optional<Integer> testedValueOf(const Expr &argument, const Launch &launch, Program &program) {
  const ASTContext &context = launch.caller->getASTContext();
  const VarDecl *variable = variableOf(argument);
  if (variable && program.variables.isEverChanged(*variable))
    return std::nullopt;
  for (const Launch::Condition &condition : launch.conditions)
    for (const Expr *test : operandsOfChain(*condition.test, condition.holds ? BO_LAnd : BO_LOr))
      if (auto binary = binaryOf(written(*test));
          binary && binary->opcode == (condition.holds ? BO_EQ : BO_NE))
        for (auto [tested, number] :
             {std::pair(binary->left, binary->right), std::pair(binary->right, binary->left)})
          if (auto constant = integerConstantOf(*number, context);
              constant && isSameExpression(written(*tested), written(argument), context))
            return constant->getExtValue();
  return std::nullopt;
}

} // namespace

std::optional<Integer> valueAtEveryLaunch(const ParmVarDecl &parameter, Program &program) {
  const auto *kernel = dyn_cast<FunctionDecl>(parameter.getDeclContext());
  if (!kernel || !parameter.getType()->isIntegerType())
    return std::nullopt;
  return agreedBy(*kernel, program, [&](const Launch &launch) -> std::optional<Integer> {
    const Launch::Argument *argument = launch.argumentFor(parameter);
    if (!argument || argument->constant)
      return argument ? argument->constant : std::nullopt;
    return testedValueOf(*launch.expr->getArg(parameter.getFunctionScopeIndex()), launch, program);
  });
}

std::optional<Integer> blockExtentAtEveryLaunch(const FunctionDecl &kernel, unsigned axis,
                                                Program &program) {
  return agreedBy(kernel, program, [&](const Launch &it) { return it.block[axis]; });
}

} // namespace clang::gputidy
