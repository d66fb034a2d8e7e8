#include "gpu-tidy/program/LaunchConstants.h"

#include "Multiples.h"

#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/analysis/syntax/Identity.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/program/LaunchTerms.h"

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

Integer divisorAt(const Launch &launch, const ParmVarDecl &parameter, Program &program) {
  if (!launch.blockArgument() || !launch.argumentFor(parameter))
    return 1;
  Symbols symbols;
  LaunchTerms terms = termsOf(launch, symbols, program);
  return divisorOf(terms.arguments[parameter.getFunctionScopeIndex()], terms.conditions, symbols);
}

bool holdsAtEveryLaunch(const FunctionDecl &kernel, Program &program,
                        llvm::function_ref<bool(const LaunchTerms &, Symbols &)> holds) {
  const KernelLaunches &launches = program.launches.of(kernel);
  return launches.coverage != KernelLaunches::Coverage::Some &&
         llvm::all_of(launches.all, [&](const Launch &launch) {
           Symbols ofHost;
           return launch.blockArgument() && holds(termsOf(launch, ofHost, program), ofHost);
         });
}

/// An extent, or the first or last position along it.
Polynomial asLaunched(ThreadIndex index, const LaunchTerms &terms, bool isLast) {
  bool isInBlock =
      index.kind == ThreadIndex::Kind::Thread || index.kind == ThreadIndex::Kind::BlockSize;
  const Polynomial &extent = (isInBlock ? terms.block : terms.grid)[index.axis];
  if (index.lowest() > 0)
    return extent;
  return isLast ? extent - 1 : Polynomial();
}

/// A polynomial of the kernel's parameters, in the host's terms. With `findsLeast` it may add or
/// take away products of thread indices, and is taken in the thread for which it is least.
Polynomial asPassed(const Polynomial &value, const Symbols &symbols, const LaunchTerms &terms,
                    Symbols &ofHost, bool findsLeast) {
  auto inHostsTerms = [&](const Symbol &symbol) {
    if (const ParmVarDecl *parameter = parameterOf(symbol, symbols);
        parameter && parameter->getFunctionScopeIndex() < terms.arguments.size())
      return terms.arguments[parameter->getFunctionScopeIndex()];
    if (symbol.operands.size() != 2 || !symbol.type)
      return Polynomial::unknown();
    return ofHost.apply(symbol.kind, asPassed(symbol.operands[0], symbols, terms, ofHost, false),
                        asPassed(symbol.operands[1], symbols, terms, ofHost, false), *symbol.type);
  };
  Polynomial passed = value.isKnown() ? Polynomial() : value;
  for (const Polynomial::Term &term : value.terms()) {
    bool isOfIndices = findsLeast && llvm::all_of(term.factors, [&](SymbolId id) {
                         return symbols[id].kind == Symbol::Kind::Thread;
                       });
    Polynomial product = term.coefficient;
    for (SymbolId id : term.factors)
      product = product * (isOfIndices ? asLaunched(symbols[id].index, terms, term.coefficient < 0)
                                       : inHostsTerms(symbols[id]));
    passed += product;
  }
  return passed;
}

} // namespace

const ParmVarDecl *parameterOf(const Symbol &symbol, const Symbols &symbols) {
  const Symbol *name = symbol.kind == Symbol::Kind::Stored && !symbol.since.block
                           ? symbols.match(symbol.operands[0], Symbol::Kind::Named)
                           : nullptr;
  return name ? dyn_cast<ParmVarDecl>(name->decl) : nullptr;
}

Integer divisorAtEveryLaunch(const ParmVarDecl &parameter, Program &program) {
  const auto *kernel = dyn_cast<FunctionDecl>(parameter.getDeclContext());
  if (!kernel || !parameter.getType()->isIntegerType() ||
      program.launches.of(*kernel).coverage == KernelLaunches::Coverage::Some)
    return 1;
  Integer divisor = 0;
  for (const Launch &launch : program.launches.of(*kernel).all)
    divisor = greatestCommonDivisor(divisor, divisorAt(launch, parameter, program));
  return std::max<Integer>(divisor, 1);
}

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

bool fillsBlocksAtEveryLaunch(const Polynomial &value, const Symbols &symbols,
                              const FunctionDecl &kernel, unsigned axis, Program &program) {
  return holdsAtEveryLaunch(kernel, program, [&](const LaunchTerms &terms, Symbols &ofHost) {
    auto settled = [&](const Polynomial &it) { return settledBy(terms.conditions, it, ofHost); };
    Polynomial passed = settled(asPassed(value, symbols, terms, ofHost, false));
    Polynomial extent = settled(terms.block[axis]);
    if (!passed.isKnown())
      return false;
    if (auto threads = extent.constant())
      return *threads > 0 && divisorOf(passed, terms.conditions, ofHost) % *threads == 0;
    return isMultipleOf(passed, extent);
  });
}

bool isSettledByGrid(const Comparison &test, Symbols &symbols, const FunctionDecl &kernel,
                     Program &program) {
  return test.kind == Comparison::Kind::NotNegative &&
         holdsAtEveryLaunch(kernel, program, [&](const LaunchTerms &terms, Symbols &ofHost) {
           return llvm::any_of(std::array{test, test.negated()}, [&](const Comparison &side) {
             Polynomial slack = symbols.unwrapWide(side.slack).asMeant();
             return leastOf(asPassed(slack, symbols, terms, ofHost, true), ofHost) >= 0;
           });
         });
}

std::optional<Integer> blockExtentAtEveryLaunch(const FunctionDecl &kernel, unsigned axis,
                                                Program &program) {
  return agreedBy(kernel, program, [&](const Launch &it) { return it.block[axis]; });
}

} // namespace clang::gputidy
