#pragma once

#include "gpu-tidy/analysis/loops/Loops.h"
#include "gpu-tidy/analysis/values/Values.h"

namespace clang::gputidy {

/// Finds the few accesses that matter to one, so that long functions take linear time.
class AccessIndex {
public:
  AccessIndex(Objects &objects, const FunctionEffects &effects, Values &values)
      : objects(objects), effects(effects), values(values) {}

  enum class Wanted : bool { Writes, All };

  /// The loop's accesses that may touch the same bytes, in source order. Of those that only their
  /// object and type decide about, one stands for all. Nothing when there are too many to compare.
  std::optional<SmallVector<const Access *>> rivalsOf(const Access &access, const Loop &loop,
                                                      Wanted wanted);

  /// The first few accesses of the function that have exactly this one's address.
  ArrayRef<const Access *> withSameAddress(const Access &access);

private:
  struct OfObject {
    SmallVector<const Access *, 4> all;
    SmallVector<const Access *, 2> firstOfEachType;
  };
  /// The objects that a pointer can reach.
  using OfLoop = std::map<Origin, OfObject>;

  const OfLoop &of(const Loop &loop, Wanted wanted);
  bool isExposed(Origin origin);

  Objects &objects;
  const FunctionEffects &effects;
  Values &values;
  std::map<std::pair<const Loop *, Wanted>, OfLoop> loops;
  std::map<Origin, std::map<Polynomial, SmallVector<const Access *, 1>>> addresses;
};

} // namespace clang::gputidy
