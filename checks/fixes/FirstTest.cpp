#include "FirstTest.h"

#include "Folding.h"
#include "gpu-tidy/analysis/loops/LoopStart.h"
#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/analysis/syntax/Operation.h"

#include "clang/AST/ASTContext.h"

namespace clang::gputidy {
namespace {

constexpr unsigned MostStartsFollowed = 32;

/// Writes what a loop's header evaluates first, with the variables that it sets put in.
class HeaderWriter {
public:
  HeaderWriter(const Loop &loop, const Loop &place, CodeBuilder &builder, FunctionFacts &facts)
      : loop(loop), place(place), builder(builder), facts(facts) {
    if (auto found = startsOf(loop, facts))
      starts = std::move(*found);
    else
      builder.giveUp();
  }

  Code firstTest(BuildVariants &variants) {
    std::optional<Code> all;
    for (const Expr *test : operandsOfChain(*loop.condition, BO_LAnd)) {
      if (alwaysPasses(*test) && !variants.reach(*test, Variant::Value))
        continue;
      Code next = write(*test);
      all = all ? CodeBuilder::binary(BO_LAnd, *all, next) : next;
    }
    if (!all)
      builder.giveUp();
    return all.value_or(Code{});
  }

  Code startOf(const VarDecl &variable) {
    if (!starts.contains(&variable))
      return builder.name(variable);
    const Expr *start = starts.lookup(&variable);
    QualType type = variable.getType().getUnqualifiedType();
    if (!start || type->isBooleanType() || ++steps > MostStartsFollowed) {
      builder.giveUp();
      return {.type = type};
    }
    Code value = copy(*start);
    return type->isIntegerType() && value.type->isIntegerType() ? builder.converted(value, type)
                                                                : builder.exactly(value, type);
  }

private:
  bool alwaysPasses(const Expr &test) {
    auto comparison = facts.values.comparisonOf(test);
    auto slack =
        comparison ? facts.inductions.atStart(comparison->slack, loop).constant() : std::nullopt;
    return slack && comparison->holdsFor(*slack) && !facts.hasTemplateValue(test);
  }

  Code write(const Expr &test) {
    const auto *comparison = dyn_cast<BinaryOperator>(&written(test));
    if (!comparison || !(comparison->isRelationalOp() || comparison->isEqualityOp())) {
      // Its own `&&` or `?:` converts it to `bool`, which takes nothing of the user's for these.
      if (!written(test).getType()->isScalarType())
        builder.giveUp();
      return copy(test);
    }
    Code left = copy(*comparison->getLHS());
    Code right = copy(*comparison->getRHS());
    return builder.comparison(comparison->getOpcode(), left, right,
                              comparison->getLHS()->getType().getUnqualifiedType());
  }

  Code copy(const Expr &expr) {
    std::set<Origin> replaced;
    for (const VarDecl *variable : starts.keys())
      replaced.insert(Origin::of(*variable));
    if (mayFoldDifferently(expr, replaced, facts))
      builder.giveUp();
    Substitutions substitutions;
    if (&place != &loop && hasAny(facts.effects.effectsIn(expr), Effect::MayFault))
      builder.giveUp();
    for (const Access &access : facts.effects.accessesIn(expr)) {
      const VarDecl *variable = access.lvalue ? variableOf(*access.lvalue) : nullptr;
      const auto *start = starts.find(access.origin.variable());
      if (builder.hasFailed())
        break;
      if (start == starts.end()) {
        if (&place != &loop && !isUnchangedLocal(access))
          builder.giveUp();
      } else if (variable == start->first && start->second &&
                 facts.tree.regionOf(*start->second).end <= access.node) {
        // Inside the author's own arithmetic, it has to have the variable's very type.
        // A product in a variable's place could be fused with the add around it.
        if (access.lvalue != &written(expr) && variable->getType()->isFloatingType() &&
            !isConstant(*start->second, facts.context) && !variableOf(*start->second))
          builder.giveUp();
        Code value = startOf(*variable);
        substitutions[access.lvalue] =
            access.lvalue == &written(expr)
                ? value
                : builder.exactly(value, variable->getType().getUnqualifiedType());
      } else {
        builder.giveUp();
      }
    }
    return builder.copyBare(expr, *place.stmt, substitutions);
  }

  bool isUnchangedLocal(const Access &read) {
    return read.lvalue && read.origin.isLocal() && variableOf(*read.lvalue) &&
           facts.definitions.isPlainLocal(*read.origin.variable()) &&
           facts.effects.writesTo(read.origin, place.whole).empty();
  }

  const Loop &loop;
  const Loop &place;
  CodeBuilder &builder;
  FunctionFacts &facts;
  Starts starts;
  unsigned steps = 0;
};

} // namespace

Code firstTestOf(const Loop &loop, const Loop &place, CodeBuilder &builder, CheckContext &context) {
  FunctionFacts &facts = context.facts;
  if (!loop.condition || loop.declaresInCondition() || !facts.effects.isPure(*loop.condition))
    builder.giveUp();
  HeaderWriter writer(loop, place, builder, facts);
  return builder.hasFailed() ? Code{} : writer.firstTest(context.variants);
}

Code counterStartOf(const Loop &loop, const VarDecl &counter, CodeBuilder &builder,
                    FunctionFacts &facts) {
  return HeaderWriter(loop, loop, builder, facts).startOf(counter);
}

bool canSkipInit(const Loop &loop, FunctionFacts &facts) {
  auto starts = startsOf(loop, facts);
  return starts && llvm::all_of(starts->keys(), [&](const VarDecl *variable) {
           return facts.tree.declarationOf(*variable) == loop.init ||
                  (loop.exit && !facts.definitions.isLiveAt(*variable, *loop.exit));
         });
}

} // namespace clang::gputidy
