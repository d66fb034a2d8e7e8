#pragma once

#include "gpu-tidy/analysis/loops/Invariance.h"

namespace clang::gputidy {

/// One value that a loop works out again and again, with the other places that spell the same.
struct InvariantValue {
  const Expr *value = nullptr;
  /// Set when the whole declaration or assignment can move.
  const Access *definition = nullptr;
  /// The outermost loop that it can leave.
  const Loop *loop = nullptr;
  SmallVector<const Expr *> repeats;

  std::optional<Motion> motionOutOf(const Loop &left, Invariance &invariance) const {
    return definition ? invariance.motionOf(*definition, left) : invariance.motionOf(*value, left);
  }
};

/// Those that load or are costly, in source order.
std::vector<InvariantValue> findInvariantValues(FunctionFacts &facts, Invariance &invariance);

const Access *firstLoadIn(const Expr &expr, FunctionFacts &facts);
/// It only fetches pointers, members or constants by name, which reads well as it is.
bool isBookkeeping(const Expr &value, FunctionFacts &facts);
/// Computing every branch's value up front costs more than the loop saves.
bool isOneOfManyBranches(const Expr &value, const Loop &loop, const SyntaxTree &tree);
/// Likewise for every place that spells it.
bool isSeldomNeeded(const InvariantValue &invariant, const SyntaxTree &tree);

/// Why the optimizer must leave a value's loads in their loop.
struct Obstacle {
  enum class Kind : std::uint8_t { Store, Call, Condition };
  Kind kind;
  const Access *store = nullptr;
  const Stmt *call = nullptr;
};
std::optional<Obstacle> obstacleTo(const InvariantValue &invariant, Invariance &invariance,
                                   FunctionFacts &facts);

} // namespace clang::gputidy
