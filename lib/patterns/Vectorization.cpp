#include "gpu-tidy/patterns/Vectorization.h"

#include "gpu-tidy/analysis/loops/Dependence.h"
#include "gpu-tidy/analysis/memory/Aliasing.h"
#include "gpu-tidy/analysis/memory/Alignment.h"
#include "gpu-tidy/analysis/syntax/Operation.h"

namespace clang::gputidy {
namespace {

using Obstacle = Vectorization::Obstacle;

constexpr unsigned MostComponents = 4;
constexpr Limit Accesses{200, "accesses that are compared in pairs for vectorization"};

bool branches(const Stmt *node) {
  auto binary = binaryOf(*node);
  return isa<IfStmt, SwitchStmt, AbstractConditionalOperator, GotoStmt, BreakStmt, ContinueStmt,
             ReturnStmt, DoStmt>(node) ||
         (binary && BinaryOperator::isLogicalOp(binary->opcode));
}

std::optional<Obstacle> obstacleInShape(const Loop &loop, FunctionFacts &facts) {
  if (!loop.children.empty())
    return Obstacle::InnerLoop;
  if (llvm::any_of(facts.tree.nodesIn(*loop.body), branches))
    return Obstacle::Branches;
  if (hasAny(facts.effects.effectsIn(loop.repeated),
             Effect::Wall | Effect::NotInlined | Effect::MayNotReturn))
    return Obstacle::Wall;
  const TripCount &trips = facts.tripsOf(loop);
  return trips.counter && trips.isLeastOfLimits ? std::nullopt
                                                : std::optional(Obstacle::NotCounted);
}

/// A variable that one iteration writes and the next may read, other than the counter.
const Access *carriedValue(const Loop &loop, FunctionFacts &facts) {
  for (const Access &write : facts.effects.accessesIn(loop.repeated)) {
    const VarDecl *variable = write.origin.variable();
    if (!write.writes || !write.origin.isLocal() ||
        variable == facts.tripsOf(loop).counter->variable)
      continue;
    if (facts.tree.declaresIn(facts.tree.regionOf(*loop.body), *variable) || !write.lvalue ||
        !variableOf(*write.lvalue))
      continue;
    for (const Access *read : facts.effects.accessesTo(write.origin, loop.repeated))
      if (read->reads && facts.definitions.versionSeenBy(*read).since == Position{loop.header, 0})
        return &write;
  }
  return nullptr;
}

class Vectorizer {
public:
  Vectorizer(const Loop &loop, FunctionFacts &facts) : loop(loop), facts(facts) {}

  Vectorization judge() {
    result.whyNot = obstacleInShape(loop, facts);
    if (result.whyNot)
      return result;
    if (const Access *carried = carriedValue(loop, facts))
      return refuse(Obstacle::CarriedValue, {carried});
    result.width = greatestCommonDivisor(facts.tripsOf(loop).divisor, MostComponents);
    SmallVector<const Access *> accesses;
    for (const Access &access : facts.effects.accessesIn(loop.repeated))
      if (!access.origin.isLocal() || (access.lvalue && !variableOf(*access.lvalue)) ||
          !access.isExact())
        accesses.push_back(&access);
    if (Accesses.isPassedBy(accesses.size()))
      return refuse(Obstacle::TooManyAccesses, {});
    for (const Access *access : accesses)
      if (!addAccess(*access))
        return result;
    if (result.streams.empty())
      return refuse(Obstacle::NoStream, {});
    for (auto [position, first] : llvm::enumerate(accesses))
      for (const Access *second : ArrayRef(accesses).drop_front(position))
        if (!addDependence(*first, *second))
          return result;
    return result;
  }

private:
  Vectorization refuse(Obstacle why, ArrayRef<const Access *> culprits) {
    result.whyNot = why;
    result.culprits.assign(culprits);
    return result;
  }

  bool addAccess(const Access &access) {
    Polynomial address = facts.values.addressOf(access);
    Polynomial stride = facts.inductions.strideOf(address, loop);
    auto size = facts.values.sizeOf(access);
    if (!isMemoryAccess(access, facts) || stride == 0)
      return true;
    if (!size || !stride.isKnown() || facts.inductions.mayWrapSoon(address, loop))
      refuse(Obstacle::NoStride, {&access});
    else if (!access.type->isBuiltinType())
      refuse(Obstacle::NotScalar, {&access});
    else if (!(stride == *size))
      refuse(Obstacle::NotContiguous, {&access});
    if (result.whyNot)
      return false;
    result.width = std::min<Integer>(result.width, std::max<Integer>(WidestAccess / *size, 1));
    auto *stream = llvm::find_if(result.streams, [&](const auto &it) {
      return overlapOf(*it.front(), access, facts) == Overlap::Always;
    });
    (stream == result.streams.end() ? result.streams.emplace_back() : *stream).push_back(&access);
    return true;
  }

  bool addDependence(const Access &first, const Access &second) {
    if (first.origin.isLocal() &&
        facts.tree.declaresIn(facts.tree.regionOf(*loop.body), *first.origin.decl))
      return true;
    Dependence dependence = dependenceOf(first, second, loop, facts);
    result.assumesNoWrap |= dependence.assumesNoWrap;
    if (dependence.kind == Dependence::Kind::IfOverlapping)
      result.hazards.push_back({&first, &second, dependence.overlap});
    else if (dependence.kind == Dependence::Kind::Unknown)
      refuse(Obstacle::MayDepend, {&first, &second});
    if (dependence.kind != Dependence::Kind::Known)
      return !result.whyNot;
    Interval distances = dependence.distances;
    // The same bytes in the same iteration are one stream.
    if (distances.lowest == 0 && distances.highest == 0 &&
        overlapOf(first, second, facts) == Overlap::Always)
      return true;
    Integer shortest = std::max({distances.lowest, -distances.highest, Integer(1)});
    if (shortest == 1)
      refuse(&first == &second ? Obstacle::AlwaysWritten : Obstacle::Depends, {&first, &second});
    while (result.width > shortest)
      result.width /= 2;
    return !result.whyNot;
  }

  const Loop &loop;
  FunctionFacts &facts;
  Vectorization result;
};

} // namespace

Vectorization vectorizationOf(const Loop &loop, FunctionFacts &facts) {
  return Vectorizer(loop, facts).judge();
}

} // namespace clang::gputidy
