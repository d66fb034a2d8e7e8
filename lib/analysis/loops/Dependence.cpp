#include "gpu-tidy/analysis/loops/Dependence.h"

#include "gpu-tidy/analysis/memory/Aliasing.h"

namespace clang::gputidy {
namespace {

using Kind = Dependence::Kind;

Dependence fromOverlap(Overlap overlap, Interval distances) {
  if (overlap == Overlap::Never)
    return {Kind::None};
  if (overlap <= Overlap::Possible)
    return {Kind::IfOverlapping, {}, overlap};
  return {overlap == Overlap::Always ? Kind::Known : Kind::Unknown, distances};
}

/// The bytes that an access covers, as they move through the loop.
struct Walk {
  Polynomial start;
  Polynomial stride;
  Integer size;
  bool mayWrap;
  /// As it was meant, if nothing in its start or stride wraps.
  Walk unwrapped(Symbols &symbols) const {
    return {symbols.unwrapWide(start).asMeant(), symbols.unwrapWide(stride).asMeant(), size,
            mayWrap};
  }
};

std::optional<Walk> walkOf(const Access &access, const Loop &loop, FunctionFacts &facts) {
  Polynomial address = facts.values.addressOf(access);
  Polynomial stride = facts.inductions.strideOf(address, loop);
  auto size = facts.values.sizeOf(access);
  if (!size || !stride.isKnown() || facts.inductions.mayWrapSoon(address, loop))
    return std::nullopt;
  return Walk{facts.inductions.atStart(address, loop), stride, *size,
              facts.inductions.mayWrap(
                  facts.inductions.conditionsAt(*access.at).simplified(address), loop)};
}

/// The `d` for which `gap + stride * d` lies strictly between `-second.size` and `first.size`.
Interval meetings(Integer gap, Integer stride, const Walk &first, const Walk &second) {
  Integer step = magnitude(stride);
  Interval steps{divideRoundingUp(1 - second.size - gap, step),
                 -divideRoundingUp(gap + 1 - first.size, step)};
  return stride > 0 ? steps : Interval{-steps.highest, -steps.lowest};
}

Dependence between(const Walk &first, const Walk &second, Interval possible, Symbols &symbols) {
  Polynomial gap = second.start - first.start;
  // Indices that lie so far apart may well have come round to each other.
  if (magnitude(gap.constantTerm()) >= INT32_MAX)
    return {Kind::Unknown};
  if (auto stride = first.stride.constant();
      first.stride == second.stride && stride && gap.constant()) {
    Interval met = meetings(*gap.constant(), *stride, first, second);
    met = {std::max(met.lowest, possible.lowest), std::min(met.highest, possible.highest)};
    return {met.lowest <= met.highest ? Kind::Known : Kind::None, met};
  }
  Interval stride = symbols.rangeOf(first.stride);
  if (first.stride == second.stride && first.size == second.size &&
      (stride.lowest >= first.size || stride.highest <= -first.size) && !gap.terms().empty()) {
    Integer steps = gap.terms().back().coefficient / first.stride.terms().back().coefficient;
    if (gap == first.stride * steps)
      return {Kind::Known, {-steps, -steps}};
  }
  if (first.stride == second.stride && gap == 0 &&
      (stride.lowest >= std::max(first.size, second.size)))
    return {Kind::Known, {0, 0}};
  // They never meet if they keep to different residues.
  Integer period = greatestCommonDivisor(
      gap.variablePart().commonDivisor(),
      greatestCommonDivisor(first.stride.commonDivisor(), second.stride.commonDivisor()));
  Integer residue = modulo(gap.constantTerm(), period);
  if (gap.isKnown() && residue >= first.size && residue + second.size <= period)
    return {Kind::None};
  return {Kind::Unknown};
}

} // namespace

Dependence dependenceOf(const Access &first, const Access &second, FunctionFacts &facts) {
  if (!first.writes && !second.writes)
    return {Kind::None};
  return fromOverlap(overlapOf(first, second, facts), {0, 0});
}

Dependence dependenceOf(const Access &first, const Access &second, const Loop &loop,
                        FunctionFacts &facts) {
  if (facts.objects.overlapOf(first.origin, second.origin) != Overlap::Likely ||
      (!first.writes && !second.writes))
    return dependenceOf(first, second, facts);
  const TripCount &trips = facts.tripsOf(loop);
  auto bound = trips.assumesNoWrap ? std::nullopt : trips.bound;
  Interval possible = bound ? Interval{1 - *bound, *bound - 1} : Interval::everything();
  auto one = walkOf(first, loop, facts);
  auto other = walkOf(second, loop, facts);
  if (one && one->stride == 0 && !one->mayWrap)
    return fromOverlap(overlapOf(first, second, facts), possible);
  if (other && other->stride == 0 && !other->mayWrap)
    return fromOverlap(overlapOf(second, first, facts), possible);
  if (!one || !other || one->stride == 0 || other->stride == 0)
    return {};
  Dependence dependence = between(*one, *other, possible, facts.symbols);
  if (dependence.kind == Kind::Unknown)
    if (Walk early = one->unwrapped(facts.symbols), late = other->unwrapped(facts.symbols);
        early.stride != 0 && late.stride != 0) {
      dependence = between(early, late, possible, facts.symbols);
      dependence.assumesNoWrap = true;
    }
  dependence.assumesNoWrap |= one->mayWrap || other->mayWrap;
  return dependence;
}

} // namespace clang::gputidy
