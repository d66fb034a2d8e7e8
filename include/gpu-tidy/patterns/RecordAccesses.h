#pragma once

#include "gpu-tidy/threads/AccessPattern.h"
#include "gpu-tidy/threads/Threads.h"

namespace clang::gputidy {

/// Accesses of one loop that go to the same element of an array of records, in every lane.
struct RecordAccesses {
  /// In source order. The pattern is that of the first.
  SmallVector<const Access *, 2> members;
  AccessPattern pattern;
  SampleWave *wave = nullptr;
  /// How many different bytes they touch for one lane.
  Integer coveredBytes = 0;
  /// The longest run of those, from the lowest.
  Integer runBytes = 0;
  /// Of the innermost loop, for the pattern. Later ones count where the stride grows or shrinks.
  unsigned iteration = 0;
};
/// A pointer that is kept in global memory, as in a table of rows, leads to global memory.
Space likelySpaceOf(const Access &access, FunctionFacts &facts);
/// Leaves out the accesses that are plainly contiguous. A helper's come once for each call.
std::vector<RecordAccesses> accessesBySpace(Space space, FunctionFacts &facts, Threads &threads);

/// A few lanes cost a few segments at worst.
constexpr size_t FewestAddressesThatWaste = 8;
/// It takes twice the segments that are needed, wherever the first lane starts.
bool wastesSegments(AccessPattern pattern, const Target &target);

/// The pattern in shared memory once the optimizer has split or joined the record's accesses.
AccessPattern asCompiled(const RecordAccesses &record, FunctionFacts &facts);
/// Where two rows of the block are served together, even the best padding can leave a conflict.
bool hasConflictWithinRows(AccessPattern pattern, const BlockShape &shape, const Target &target);

} // namespace clang::gputidy
