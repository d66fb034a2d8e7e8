#include "gpu-tidy/checks/Explain.h"

#include "../support/LanePicture.h"
#include "../support/Reasons.h"
#include "../support/Wording.h"
#include "gpu-tidy/analysis/loops/LoopRequests.h"
#include "gpu-tidy/analysis/memory/Aliasing.h"
#include "gpu-tidy/patterns/Indexing.h"
#include "gpu-tidy/patterns/Vectorization.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::gputidy {
namespace {

class LoopExplainer {
public:
  LoopExplainer(const Loop &loop, CheckContext &context)
      : loop(loop), context(context), facts(context.facts),
        sources(facts.context.getSourceManager()), trips(facts.tripsOf(loop)) {}

  LoopReport explain() {
    report.line = lineOf(*loop.stmt);
    report.column = sources.getExpansionColumnNumber(loop.stmt->getBeginLoc());
    for (const Loop *outer = loop.parent; outer; outer = outer->parent)
      ++report.depth;
    report.keyword = isa<WhileStmt>(loop.stmt) ? "while" : "for";
    if (!loop.testsFirst())
      report.keyword = "do";
    explainCount();
    for (const Access &access : facts.effects.accessesIn(loop.repeated))
      if (isMemoryAccess(access, facts) || indexSiteOf(access, facts))
        report.accesses.push_back(explain(access));
    explainVectorization();
    for (const StatementGroup &group : shiftGroupsOf(loop, facts)) {
      report.shiftGroups.emplace_back();
      for (const Stmt *statement : group)
        report.shiftGroups.back().push_back(lineOf(*statement));
    }
    explainPragmas();
    return std::move(report);
  }

private:
  unsigned lineOf(const Stmt &stmt) const {
    const auto *attributed = dyn_cast<AttributedStmt>(&stmt);
    return attributed ? lineOf(*attributed->getSubStmt())
                      : sources.getExpansionLineNumber(stmt.getBeginLoc());
  }

  std::string print(const Polynomial &value) {
    return facts.symbols.print(facts.symbols.unwrapWide(value).asMeant());
  }

  void explainCount() {
    if (trips.counter && !trips.counter->variable->isImplicit()) {
      report.counter = trips.counter->variable->getNameAsString();
      report.step = trips.counter->step.isKnown() ? print(trips.counter->step) : "";
    }
    report.constant = trips.exact ? toString(*trips.exact) : "";
    report.bound = trips.bound ? toString(*trips.bound) : "";
    report.divisor = toString(trips.divisor);
    report.assumesNoWrap = trips.assumesNoWrap;
    report.whyNotConstant = describeInexact(loop, trips);
    if (trips.exact || !trips.isLeastOfLimits)
      return;
    std::vector<std::string> counts;
    for (const TripCount::Quotient &limit : trips.limits) {
      Polynomial whole = limit.distance.dividedBy(limit.step.constant().value_or(0));
      auto operand = [&](const Polynomial &it) {
        return StringRef(print(it)).contains(' ') ? "(" + print(it) + ")" : print(it);
      };
      counts.push_back(whole.isKnown()
                           ? print(whole)
                           : "ceil(" + operand(limit.distance) + " / " + operand(limit.step) + ")");
    }
    report.symbolic = counts.size() == 1 ? counts.front() : "min(" + llvm::join(counts, ", ") + ")";
  }

  /// With the counters of inner loops held still.
  Polynomial seenFromLoop(const Polynomial &value, const Stmt &node) {
    Polynomial still = value;
    for (const Loop *inner = facts.loops.around(node); inner && inner != &loop;
         inner = inner->parent)
      still = facts.inductions.atStart(still, *inner);
    return still;
  }

  std::string whyNoStride(const Polynomial &address) {
    auto has = [&](auto wanted) {
      return facts.symbols.mentions(address, [&](SymbolId id) {
        return facts.inductions.varies(Polynomial::of(id), loop) && wanted(id, facts.symbols[id]);
      });
    };
    if (!address.isKnown())
      return "its address is worked out in a callee, or depends on a template argument";
    if (has([](SymbolId, const Symbol &it) { return it.kind == Symbol::Kind::Stored && it.expr; }))
      return "it uses a value loaded in the loop";
    if (has([](SymbolId, const Symbol &it) { return it.operands.size() == 2; }))
      return "it divides, shifts, masks or clamps a value that varies";
    if (has([&](SymbolId id, const Symbol &it) {
          return it.kind == Symbol::Kind::Stored &&
                 !facts.inductions.strideOf(Polynomial::of(id), loop).isKnown();
        }))
      return "it uses a variable that does not change by a fixed step";
    return "it is not linear in the counter";
  }

  AccessReport explain(const Access &access) {
    std::string quoted = context.quote(access.spelling());
    AccessReport result{quoted.substr(1, quoted.size() - 2), lineOf(access.spelling()),
                        access.writes ? "write" : "read"};
    if (access.reads && access.writes)
      result.kind = "update";
    if (auto site = indexSiteOf(access, facts))
      for (const IndexSite::Index &index : site->indices)
        result.invariantIndices.push_back(!facts.inductions.varies(
            seenFromLoop(facts.values.valueOf(*index.expr), *access.at), loop));
    if (llvm::count(result.invariantIndices, 0) == 1)
      result.varyingDimension = static_cast<int>(llvm::find(result.invariantIndices, 0) -
                                                 result.invariantIndices.begin());
    Polynomial address = seenFromLoop(facts.values.addressOf(access), *access.at);
    Polynomial bytes = facts.inductions.strideOf(address, loop);
    Polynomial elements = bytes.dividedBy(facts.values.sizeOf(access).value_or(0));
    if (bytes.isKnown())
      result.stride = elements.isKnown() ? print(elements) : print(bytes) + " bytes";
    else
      result.whyNoStride = whyNoStride(address);
    if (auto size = facts.values.sizeOf(access); size && isMemoryAccess(access, facts)) {
      SampleWave &wave = context.threads.waves.firstIn(facts);
      result.laneStride = laneStrideOf(
          patternOf(facts.values.addressThroughCall(access), *size, *access.at, wave), wave);
    }
    return result;
  }

  void explainVectorization() {
    Vectorization plan = vectorizationOf(loop, facts);
    report.vectorWidth = plan.whyNot ? 0 : plan.width;
    report.whyNotVectorizable = describeObstacle(plan, context);
  }

  void explainPragmas() {
    LoopRequests requests = requestsOf(loop, facts.context);
    if (requests.unroll == LoopRequests::Unroll::Forbidden)
      report.pragmas.emplace_back("unrolling is forbidden");
    else if (requests.unroll == LoopRequests::Unroll::Partial)
      report.pragmas.push_back(
          "unroll by " + toString(requests.factor) +
          (trips.divisor % requests.factor == 0 ? ": no remainder" : ": may leave a remainder"));
    else if (requests.wantsFullUnroll() && trips.bound)
      report.pragmas.emplace_back("full unroll: possible");
    else if (requests.wantsFullUnroll())
      report.pragmas.push_back(
          (hasRunTimeCount(loop, facts)
               ? "full unroll: no, "
               : "full unroll: cannot tell, as inlining may reveal a count; here ") +
          report.whyNotConstant);
    else if (requests.unrollHint)
      report.pragmas.emplace_back("unroll: left to the compiler or to a template argument");
    if (!requests.distributeHint)
      return;
    Distribution plan = distributionOf(loop, facts);
    if (plan.conflict)
      report.pragmas.push_back(
          (plan.conflict->isCertain ? "distribute: no, " : "distribute: cannot tell, ") +
          describe(*plan.conflict, context));
    else
      report.pragmas.push_back(plan.whyNot ? "distribute: no, " + describe(*plan.whyNot)
                                           : "distribute: possible");
  }

  const Loop &loop;
  CheckContext &context;
  FunctionFacts &facts;
  const SourceManager &sources;
  const TripCount &trips;
  LoopReport report;
};

} // namespace

std::vector<LoopReport> explainLoops(CheckContext &context) {
  std::vector<LoopReport> reports;
  for (const Loop &loop : context.facts.loops.all())
    reports.push_back(LoopExplainer(loop, context).explain());
  return reports;
}

} // namespace clang::gputidy
