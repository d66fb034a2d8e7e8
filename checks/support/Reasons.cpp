#include "Reasons.h"

#include "llvm/Support/FormatVariadic.h"

namespace clang::gputidy {

std::string describe(Endless endless) {
  switch (endless.reason) {
  case Endless::Reason::EveryValuePasses:
    return "has a type whose every value passes the test";
  case Endless::Reason::Overflows:
    return "overflows first";
  case Endless::Reason::MovesAway:
    return "moves away from it";
  case Endless::Reason::StepsOver:
    return "steps over it";
  case Endless::Reason::StandsStill:
    return "stays at " + toString(endless.value);
  case Endless::Reason::WrapsAround:
    return "wraps around first";
  }
}

static std::string nameOfExit(const Stmt &exit) {
  if (isa<BreakStmt>(exit))
    return "a 'break'";
  if (isa<ReturnStmt>(exit))
    return "a 'return'";
  return isa<Expr>(exit) ? "a call that never returns" : "a 'goto'";
}

std::string describeInexact(const Loop &loop, const TripCount &trips) {
  if (trips.endless)
    return "its counter never reaches the bound: it " + describe(*trips.endless);
  switch (trips.whyNotExact) {
  case Inexact::None:
    return "";
  case Inexact::JumpedInto:
    return "a jump leads into it";
  case Inexact::EndsEarly:
    return nameOfExit(*loop.earlyExits.front()) + " can end it early";
  case Inexact::RunTimeBounds:
    return "its bounds are known only at run time";
  case Inexact::IrregularCounter:
    return "its counter or bound does not change in a regular way";
  case Inexact::NoCounter:
    return "its condition tests no counter";
  }
}

std::string describe(Distribution::Obstacle obstacle) {
  switch (obstacle) {
  case Distribution::Obstacle::OneGroup:
    return "its statements form one shift group";
  case Distribution::Obstacle::Jump:
    return "a jump leaves its body";
  case Distribution::Obstacle::Wall:
    return "it has a barrier, an atomic, a volatile access or an unknown call";
  case Distribution::Obstacle::TooManyAccesses:
    return "it has too many accesses to compare";
  case Distribution::Obstacle::Header:
    return "its header may not give the same iterations a second time";
  }
}

/// Takes the culprits.
static const char *patternFor(Vectorization::Obstacle obstacle) {
  switch (obstacle) {
  case Vectorization::Obstacle::InnerLoop:
    return "it holds another loop";
  case Vectorization::Obstacle::Branches:
    return "its body branches";
  case Vectorization::Obstacle::Wall:
    return "it has a barrier, an atomic, a volatile access or a call that is not inlined";
  case Vectorization::Obstacle::NotCounted:
    return "it is not a counted loop that tests first";
  case Vectorization::Obstacle::CarriedValue:
    return "{0} carries a value from one iteration to the next";
  case Vectorization::Obstacle::TooManyAccesses:
    return "it has too many accesses to compare";
  case Vectorization::Obstacle::NoStream:
    return "it does not step through memory";
  case Vectorization::Obstacle::NoStride:
    return "{0} does not move at a fixed stride";
  case Vectorization::Obstacle::NotScalar:
    return "{0} is not a scalar";
  case Vectorization::Obstacle::NotContiguous:
    return "{0} does not step by one element";
  case Vectorization::Obstacle::MayDepend:
    return "{0} and {1} may touch the same element in different iterations";
  case Vectorization::Obstacle::AlwaysWritten:
    return "{0} is written on every iteration";
  case Vectorization::Obstacle::Depends:
    return "{0} and {1} touch the same element in neighbouring iterations";
  }
}

std::string describeObstacle(const Vectorization &plan, const CheckContext &context) {
  if (!plan.whyNot)
    return "";
  auto culprit = [&](size_t index) {
    return index < plan.culprits.size() ? context.quote(plan.culprits[index]->spelling()) : "";
  };
  return llvm::formatv(false, patternFor(*plan.whyNot), culprit(0), culprit(1));
}

} // namespace clang::gputidy
