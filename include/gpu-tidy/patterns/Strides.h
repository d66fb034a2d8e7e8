#pragma once

#include "gpu-tidy/patterns/RecordAccesses.h"

namespace clang::gputidy {

/// Why the lanes of an access lie apart.
struct StrideCause {
  /// The part of the index that differs between the lanes. Accesses that share it share a cure.
  Polynomial lanePart;
  /// A factor that only a run knows, and that nothing shows to be an extent: it may well be 1.
  bool isLone = false;
  /// The function goes through a view's first columns, as in `points[i][0]` to `points[i][2]`.
  bool isOfShortRow = false;
  /// What walks the same array by one element, if anything does.
  std::optional<unsigned> unitAxis;
  const Loop *unitLoop = nullptr;
  /// An access of the same loop that is coalesced now, and would not be if the lanes took its
  /// place.
  const Access *opposite = nullptr;
};

StrideCause strideCauseOf(const RecordAccesses &record, FunctionFacts &facts);

/// Each lane has a record of its own, and the function uses over half of it, in one loop or
/// another.
bool usesMostFields(const RecordAccesses &record, FunctionFacts &facts);

/// A load or store through a buffer's descriptor, which names no object.
struct BufferAccess {
  const CallExpr *call;
  AccessPattern pattern;
};
std::vector<BufferAccess> findBufferAccesses(FunctionFacts &facts, SampleWave &wave);

/// A search loop makes it only for a hit, which few lanes have in the same iteration.
bool isSparseStore(const Access &access, FunctionFacts &facts, Threads &threads);

} // namespace clang::gputidy
