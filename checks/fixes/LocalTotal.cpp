#include "LocalTotal.h"

#include "../support/ChosenTypes.h"
#include "../support/Wording.h"
#include "Hoisting.h"
#include "gpu-tidy/analysis/flow/Execution.h"
#include "gpu-tidy/analysis/memory/Aliasing.h"
#include "gpu-tidy/analysis/syntax/Identity.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/Intrinsics.h"
#include "gpu-tidy/target/VectorTypes.h"

#include "EveryBuild.h"
#include "clang/AST/ASTContext.h"

namespace clang::gputidy {
namespace {

class TotalRewriter {
public:
  explicit TotalRewriter(CheckContext &context)
      : context(context), facts(context.facts), tree(facts.tree) {}

  std::optional<Fix> fixUpdates(ArrayRef<Update> updates) {
    const Loop &loop = *updates.front().second.loop;
    Hoisting hoisting(loop, context);
    SmallVector<std::pair<const Expr *, Code>> totals;
    for (const auto &[update, accumulation] : updates)
      totals.emplace_back(update->lvalue, keepInLocal(*update, accumulation, hoisting));
    addOnExits(loop, hoisting, [&](const Stmt &place) {
      std::vector<std::string> stores;
      for (const auto &[location, total] : totals)
        stores.push_back(
            hoisting.builder.fitted(hoisting.builder.statement(CodeBuilder::binary(
                                        BO_Assign, hoisting.copyOut(*location, &place), total)),
                                    place, 1));
      return llvm::join(stores, "\n");
    });
    return hoisting.finish("accumulate in a local, and store it once");
  }

  std::optional<Fix> fixAtomic(const Access &atomic, const Accumulation &accumulation) {
    const Loop &loop = *accumulation.loop;
    const auto &call = *cast<CallExpr>(atomic.at);
    const Expr &amount = *call.getArg(1);
    if (!call.getType()->isIntegerType() || !written(amount).getType()->isIntegerType() ||
        written(amount).getType()->isEnumeralType() || facts.hasTemplateType(call) ||
        hasChosenArithmetic(call, context) || isa<InitListExpr>(written(amount)) ||
        facts.context.getTypeSize(written(amount).getType()) >
            facts.context.getTypeSize(call.getType()) ||
        tree.statementOf(call) != &call)
      return std::nullopt;
    // Another kind of atomic may be publishing this one's result.
    if (!llvm::all_of(facts.effects.sitesIn(loop.whole), [&](const EffectSite &site) {
          return !hasAny(site.effects, Effect::Atomic) ||
                 llvm::any_of(facts.effects.accessesAt(*site.at), [&](const Access &it) {
                   return it.pointer && isUnusedAtomicAdd(it, tree);
                 });
        }))
      return std::nullopt;
    Hoisting hoisting(loop, context);
    CodeBuilder &builder = hoisting.builder;
    assumeRivalsApart(atomic, accumulation, hoisting);
    builder.assume("no other thread needs to see " + context.quote(*atomic.pointer) +
                   " change before the loop ends");
    if (call.getType()->isSignedIntegerType())
      builder.assume("one thread's total does not overflow");
    QualType type = call.getType().getCanonicalType();
    Code total = builder.name(nameFor(atomic, *atomic.pointer, builder), type);
    hoisting.addBefore(
        builder.declaration(builder.typeName(type) + " " + total.text, builder.number(0)));
    // The amount stays as it is: an argument and the right side of `+=` bind alike.
    Span whole = builder.spanOf(call.getSourceRange());
    Span added = builder.spanOf(amount.getSourceRange());
    builder.replace({whole.begin, added.begin}, total.text + " += ");
    builder.replace({added.end, whole.end}, "");
    if (context.variants.reach(*loop.stmt, Variant::Code))
      builder.giveUp();
    addOnExits(loop, hoisting, [&](const Stmt &place) {
      Code flush = CodeBuilder::call(builder.copy(*call.getCallee(), place).text,
                                     {hoisting.copyOut(*atomic.pointer, &place), total});
      return "if (" + CodeBuilder::binary(BO_NE, total, builder.number(0)).text + ")\n" +
             context.source.indentUnit() + builder.statement(flush);
    });
    return hoisting.finish("add up in a local, and make one atomic call");
  }

private:
  /// Adds what `write` gives for that place on each way out of the loop.
  void addOnExits(const Loop &loop, Hoisting &hoisting,
                  llvm::function_ref<std::string(const Stmt &)> write) {
    hoisting.addAfter(write(*loop.stmt));
    for (const Stmt *exit : loop.earlyExits) {
      if (isa<BreakStmt, Expr>(exit))
        continue;
      const auto *leave = dyn_cast<ReturnStmt>(exit);
      if (!leave || !facts.effects.isPure(*leave) ||
          (leave->getRetValue() && leave->getRetValue()->isGLValue()))
        return hoisting.builder.giveUp();
      hoisting.builder.surround(*leave, *tree.parentOf(*leave), {.before = {write(*leave)}});
    }
  }

  std::string nameFor(const Access &update, const Expr &location, FixBuilder &builder) {
    auto binary = binaryOf(*update.at);
    if (binary && binary->opcode == BO_Assign)
      binary = binaryOf(written(*binary->right));
    bool adds = update.pointer || (binary && BinaryOperator::isAdditiveOp(binary->arithmetic()));
    std::string subject = subjectOf(location);
    return builder.freshName(
        subject + (adds && !StringRef(subject).ends_with_insensitive("sum") ? "_sum" : "_acc"));
  }

  void assumeRivalsApart(const Access &update, const Accumulation &accumulation,
                         Hoisting &hoisting) {
    hoisting.move(accumulation.address);
    if (accumulation.worstOverlap() >= Overlap::Likely ||
        !meetsSameInEveryBuild(update, accumulation.loop->whole, context))
      return hoisting.builder.giveUp();
    assumeApart(accumulation.rivals, hoisting.builder, facts);
  }

  /// Returns the local.
  Code keepInLocal(const Access &update, const Accumulation &accumulation, Hoisting &hoisting) {
    const Loop &loop = *accumulation.loop;
    const Expr &location = *update.lvalue;
    CodeBuilder &builder = hoisting.builder;
    // After `c[i] = 0;`, storing the same value again is harmless even if the loop never runs.
    bool isAlreadyStored =
        wasMadeBefore(update, facts.flow.startOf(*loop.stmt), true, facts) &&
        hasSameFellowsInEveryBuild(update, context) && accumulation.address.definitions.empty() &&
        !mayFaultInSomeBuild(location, facts.flow.startOf(*loop.stmt), context) &&
        !context.variants.reach(*facts.function.getBody(), Variant::Code);
    if (!isAlreadyStored) {
      auto preconditions = preconditionsInEveryBuild(*update.at, loop, context);
      if (!preconditions || llvm::any_of(*preconditions, [&](auto *it) { return it != &loop; }))
        builder.giveUp();
      else if (!preconditions->empty())
        hoisting.guardWholeLoop();
    }
    if (!update.type->isScalarType() && !isSdkValueType(update.type))
      builder.giveUp();
    assumeRivalsApart(update, accumulation, hoisting);
    Code total = builder.name(nameFor(update, location, builder), update.type);
    hoisting.addBefore(builder.declaration(hoisting.typeOf(location) + " " + total.text,
                                           hoisting.copyOut(location)));
    for (const Access *use : accumulation.uses) {
      // Each spelling must name this location in every instantiation, and do nothing else.
      bool mayDiffer = facts.hasTemplateValue(*use->lvalue) || facts.hasTemplateValue(location);
      if (!facts.effects.isPure(*use->lvalue) ||
          (mayDiffer && !isSameExpression(*use->lvalue, location, facts.context)))
        builder.giveUp();
      hoisting.replace(*use->lvalue, total);
    }
    return total;
  }

  CheckContext &context;
  FunctionFacts &facts;
  const SyntaxTree &tree;
};

} // namespace

std::optional<Fix> localTotalsFix(ArrayRef<Update> updates, CheckContext &context) {
  return TotalRewriter(context).fixUpdates(updates);
}

std::optional<Fix> singleAtomicFix(const Access &atomic, const Accumulation &accumulation,
                                   CheckContext &context) {
  return TotalRewriter(context).fixAtomic(atomic, accumulation);
}

} // namespace clang::gputidy
