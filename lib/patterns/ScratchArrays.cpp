#include "gpu-tidy/patterns/ScratchArrays.h"

#include "gpu-tidy/analysis/loops/LoopRequests.h"
#include "gpu-tidy/analysis/memory/Aliasing.h"
#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/patterns/Indexing.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/Attr.h"

namespace clang::gputidy {
namespace {

using Cause = ScratchUse::Cause;

/// LLVM turns an array up to this size into a vector of registers, whatever its indices.
constexpr Integer MostBytesAsVector = 128;
/// nvcc picks among a few elements with selects.
constexpr Integer MostBytesAsSelects = 16;
/// What LLVM will unroll, in instructions, for the sake of a private array.
constexpr Integer LargestUnrolled = 2700;

class ScratchFinder {
public:
  ScratchFinder(FunctionFacts &facts, Threads &threads, OptimizerModel &optimizer)
      : facts(facts), threads(threads), optimizer(optimizer),
        isAmd(threads.target.vendor == Dialect::Hip) {}

  std::optional<ScratchUse> of(const VarDecl &variable) {
    Integer bytes = facts.values.sizeOf(variable.getType()).value_or(0);
    if (bytes <= MostBytesAsSelects || isSharedVariable(variable) ||
        variable.hasAttr<CUDAGridConstantAttr>())
      return std::nullopt;
    if (const Expr *argument = escapeOf(variable))
      return ScratchUse{&variable, bytes, Cause::Escape, argument};
    if (!variable.getType()->isConstantArrayType() || (isAmd && bytes <= MostBytesAsVector))
      return std::nullopt;
    // A table of constants is not copied.
    bool isFilled = facts.effects.writesTo(Origin::of(variable)).size() > 1 ||
                    (variable.getInit() && !isConstant(*variable.getInit(), facts.context));
    if (!isFilled)
      return std::nullopt;
    // No pragma helps while another index stays a variable.
    std::optional<ScratchUse> unrollable;
    for (const Access *access : facts.effects.accessesTo(Origin::of(variable))) {
      ScratchUse use{&variable, bytes, {}, access->lvalue};
      if (!access->lvalue || (!access->writes && bytes <= 2 * MostBytesAsSelects) ||
          !explain(*access, use))
        continue;
      if (use.cause != Cause::RolledLoop)
        return use;
      if (!unrollable)
        unrollable = use;
    }
    return unrollable;
  }

private:
  const Expr *escapeOf(const VarDecl &variable) {
    for (const Stmt *node : facts.tree.calls())
      if (CallSite call = *CallSite::of(*node); call.callee && call.callee->hasAttr<NoInlineAttr>())
        for (const Expr *argument : call.arguments)
          if (argument->isGLValue()
                  ? facts.origins.ofLValue(*argument, facts.function) == Origin::of(variable)
                  : argument->getType()->isPointerType() &&
                        facts.origins.ofPointer(*argument, facts.function) == Origin::of(variable))
            return argument;
    return nullptr;
  }

  bool explain(const Access &access, ScratchUse &use) {
    auto site = indexSiteOf(access, facts);
    if (!site)
      return false;
    for (const IndexSite::Index &index : site->indices) {
      Polynomial value = facts.values.valueOf(*index.expr);
      if (value.constant() || readsFinishedCounter(*index.expr))
        continue;
      Variation variation = threads.waves.firstIn(facts, Waves::Extent::WholeBlock)
                                .resolved(threads.uniformities.of(facts).of(*index.expr));
      bool isLoaded = variation.has(Variation::Loaded) ||
                      llvm::any_of(facts.effects.accessesIn(*index.expr), [&](const Access &it) {
                        return it.origin.kind == Origin::Kind::Pointee && isMemoryAccess(it, facts);
                      });
      if (isLoaded || (!variation.isUniform() && comesFromReal(value))) {
        use.cause = isLoaded && isCounter(value, access) ? Cause::RunTimeIndex : Cause::Data;
        return true;
      }
      use.cause = Cause::ThreadIndex;
      if (variation.has(Variation::Axes) && followsThread(value, access))
        return true;
      for (const Loop *loop = facts.loops.around(*access.at); loop && value.isKnown();
           loop = loop->parent) {
        if (use.loop = loop; facts.inductions.varies(value, *loop) && staysRolled(*loop, use.cause))
          return true;
        // Once this loop is unrolled, its counter is a constant to the loops around it.
        value = facts.inductions.atStart(value, *loop);
      }
    }
    return false;
  }

  /// After a loop of a constant count, the optimizer knows where its counter stands.
  bool readsFinishedCounter(const Expr &index) {
    ArrayRef<Access> reads = facts.effects.accessesIn(index);
    if (reads.size() != 1 || !reads.front().origin.variable())
      return false;
    const Access &read = reads.front();
    const Loop *loop = nullptr;
    for (const Access *write : facts.effects.writesTo(read.origin))
      if (write->node < read.node)
        loop = facts.loops.around(*write->at);
    return loop && !facts.tree.contains(*loop->stmt, index) && loop->earlyExits.empty() &&
           facts.tripsOf(*loop).exact &&
           llvm::any_of(facts.inductions.of(*loop), [&](const Induction &it) {
             return it.variable == read.origin.variable() && it.start.constant() &&
                    it.step.constant();
           });
  }

  /// Such as the bin of an angle.
  bool comesFromReal(const Polynomial &index) const {
    return facts.symbols.mentions(index, [&](SymbolId id) {
      const Expr *source = facts.symbols[id].expr;
      return source && llvm::any_of(facts.tree.nodesIn(*source), [](const Stmt *node) {
               return isa<CastExpr>(node) &&
                      cast<CastExpr>(node)->getCastKind() == CK_FloatingToIntegral;
             });
    });
  }

  /// Such as `x - first`, in a loop from a `first` that was loaded.
  bool isCounter(const Polynomial &index, const Access &access) {
    const Loop *loop = facts.loops.around(*access.at);
    while (loop && !facts.inductions.varies(index, *loop))
      loop = loop->parent;
    return loop && facts.inductions.strideOf(index, *loop).constant() &&
           facts.inductions.atStart(index, *loop).constant();
  }

  /// A counter that only stops at a different time in each thread is still a constant once
  /// unrolled.
  bool followsThread(const Polynomial &index, const Access &access) {
    LaneValues values =
        threads.waves.firstIn(facts, Waves::Extent::WholeBlock).valuesOf(index, *access.at);
    return values.isKnown() && !values.isUniform();
  }

  bool staysRolled(const Loop &loop, Cause &cause) {
    auto trips = facts.tripsOf(loop).exact;
    LoopRequests requests = requestsOf(loop, facts.context);
    cause = trips ? Cause::RolledLoop : Cause::RunTimeIndex;
    if (!trips)
      return hasRunTimeCount(loop, facts);
    return *trips > 1 && !requests.wantsFullUnroll() && requests.factor < *trips &&
           (requests.unroll != LoopRequests::Unroll::Unspecified ||
            *trips * optimizer.sizeOfIteration(loop) > LargestUnrolled);
  }

  FunctionFacts &facts;
  Threads &threads;
  OptimizerModel &optimizer;
  bool isAmd;
};

} // namespace

std::vector<ScratchUse> findScratchUses(FunctionFacts &facts, Threads &threads,
                                        OptimizerModel &optimizer) {
  std::vector<ScratchUse> found;
  ScratchFinder finder(facts, threads, optimizer);
  auto consider = [&](const VarDecl &variable) {
    if (!variable.getType()->isScalarType() && !variable.getType()->isReferenceType())
      if (auto use = finder.of(variable))
        found.push_back(*use);
  };
  if (isKernel(facts.function))
    llvm::for_each(llvm::make_pointee_range(facts.function.parameters()), consider);
  for (const Access &access : facts.effects.accesses())
    if (access.declared)
      consider(*access.declared);
  return found;
}

const VarDecl *privateArrayWalkedBy(const Loop &loop, FunctionFacts &facts) {
  for (const Access &access : facts.effects.accessesIn(*loop.body))
    if (const VarDecl *array = access.origin.variable();
        array && array->hasLocalStorage() && !isSharedVariable(*array) &&
        array->getType()->isConstantArrayType() &&
        facts.inductions.varies(facts.values.addressOf(access), loop))
      return array;
  return nullptr;
}

} // namespace clang::gputidy
