#include "WideLoop.h"

#include "../support/Wording.h"
#include "EveryBuild.h"
#include "LoopCopies.h"
#include "WideAccess.h"
#include "gpu-tidy/analysis/loops/LoopRequests.h"
#include "gpu-tidy/patterns/Indexing.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace clang::gputidy {
namespace {

/// Stages each stream in a small array, and runs the old body over its components.
class LoopWidener {
public:
  LoopWidener(const Loop &loop, const Vectorization &plan, CheckContext &context)
      : loop(loop), plan(plan), context(context), facts(context.facts),
        counter(*facts.tripsOf(loop).counter), builder(context.newFix(*loop.stmt)),
        copies(loop, builder, context) {}

  std::optional<Fix> rewrite() {
    const Access *update = counterUpdateOf(loop, *counter.variable, facts);
    if (builder.hasFailed() || !update || update->at != &written(*loop.increment) ||
        !(counter.step == 1) || !loop.hints.empty() ||
        facts.context.isPromotableIntegerType(counter.variable->getType()) ||
        hasTemplateCount(loop, facts) || !copies.canSubstitute(*counter.variable) ||
        !facts.effects.isPure(*loop.condition) || !copies.onlySteps(*counter.variable) ||
        context.variants.reach(*loop.stmt, Variant::Value | Variant::Code) ||
        !allMeetSameInEveryBuild(loop.whole, context))
      return std::nullopt;
    assumeApart(plan.hazards, builder, facts);
    if (facts.tripsOf(loop).assumesNoWrap)
      builder.assume("the counter does not wrap, nor does its bound");

    Code name = builder.name(*counter.variable);
    component = builder.name(builder.freshName("lane"), facts.context.IntTy);
    substitutions =
        copies.substitute(*counter.variable, CodeBuilder::binary(BO_Add, name, component));
    for (ArrayRef<const Access *> stream : plan.streams)
      stage(stream);
    if (plan.assumesNoWrap && !assumesNoWrap)
      builder.assume("no index in the loop wraps");
    std::string width = std::to_string(plan.width);
    before.push_back("#pragma unroll");
    before.push_back(
        copies.block(llvm::formatv("for (int {0} = 0; {0} < {1}; ++{0})", component.text, width),
                     copies.statements(substitutions)));
    llvm::append_range(before, after);

    builder.replace(builder.spanOf(loop.increment->getSourceRange()),
                    CodeBuilder::binary(BO_AddAssign, name, builder.number(plan.width)).text);
    builder.setEffect(Fix::Effect::ReshapesLoop);
    copies.replaceBody(llvm::join(before, "\n"));
    return builder.finish("take " + width + " elements per iteration",
                          loop.outermost().stmt->getSourceRange());
  }

private:
  void stage(ArrayRef<const Access *> stream) {
    const Access &first = *stream.front();
    Polynomial address = facts.values.addressOf(first);
    auto wide = WideAccess::at(first, facts.inductions.atStart(address, loop), plan.width, context);
    if (!wide || usesBodyLocals(*first.lvalue))
      return builder.giveUp();
    if (facts.inductions.mayWrap(facts.inductions.conditionsAt(*first.at).simplified(address),
                                 loop)) {
      builder.assume("the index of " + context.quote(*first.lvalue) + " does not wrap");
      assumesNoWrap = true;
    }
    Code components = builder.name(builder.freshName(subjectOf(*first.lvalue) + "_lanes"));
    Code staged = wide->through(components, true, builder);
    auto assignment = [&](const Code &to, const Code &from) {
      return builder.fitted(builder.statement(CodeBuilder::binary(BO_Assign, to, from)), *loop.stmt,
                            1);
    };
    before.push_back(llvm::formatv("alignas({0}) {1} {2}[{3}];", toString(wide->bytes),
                                   typeNameFor(*first.lvalue, facts.context), components.text,
                                   plan.width));
    if (llvm::any_of(stream, [](const Access *it) { return it->reads; }))
      before.push_back(assignment(staged, wide->lvalue(false, *loop.body, builder)));
    bool writes = llvm::any_of(stream, [](const Access *it) { return it->writes; });
    // The first may be a read through a pointer to constants.
    if (writes && first.lvalue->getType().isConstQualified())
      return builder.giveUp();
    if (writes)
      after.push_back(assignment(wide->lvalue(true, *loop.body, builder), staged));
    for (const Access *access : stream) {
      if (!access->lvalue || !facts.effects.isPure(*access->lvalue) ||
          !facts.tree.contains(*loop.body, *access->at) ||
          !ASTContext::hasSameUnqualifiedType(access->type, first.type))
        return builder.giveUp();
      substitutions[access->lvalue] = CodeBuilder::subscript(components, component);
    }
  }

  /// Its address is going to be taken before the body and after it.
  bool usesBodyLocals(const Expr &lvalue) const {
    auto isSetInBody = [&](Origin origin) {
      return !facts.effects.writesTo(origin, facts.tree.regionOf(*loop.body)).empty();
    };
    return llvm::any_of(
               facts.effects.accessesIn(lvalue),
               [&](const Access &it) { return it.lvalue != &lvalue && isSetInBody(it.origin); }) ||
           llvm::any_of(facts.tree.nodesIn(lvalue), [&](const Stmt *node) {
             const VarDecl *variable =
                 isa<DeclRefExpr>(node) ? variableOf(*cast<Expr>(node)) : nullptr;
             return variable && Origin::of(*variable).isLocal() &&
                    isSetInBody(Origin::of(*variable));
           });
  }

  const Loop &loop;
  const Vectorization &plan;
  CheckContext &context;
  FunctionFacts &facts;
  const Induction &counter;
  CodeBuilder builder;
  LoopCopies copies;
  Code component;
  bool assumesNoWrap = false;
  Substitutions substitutions;
  std::vector<std::string> before;
  std::vector<std::string> after;
};

} // namespace

std::optional<Fix> wideLoopFix(const Loop &loop, const Vectorization &plan, CheckContext &context) {
  return LoopWidener(loop, plan, context).rewrite();
}

} // namespace clang::gputidy
