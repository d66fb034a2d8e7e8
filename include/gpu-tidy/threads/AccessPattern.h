#pragma once

#include "gpu-tidy/target/Targets.h"
#include "gpu-tidy/threads/SampleWave.h"

namespace clang::gputidy {

/// Where the lanes of one wave go in one access.
struct AccessPattern {
  struct Lane {
    unsigned number = 0;
    /// What it adds to the first lane's address that only a run decides.
    Polynomial distance;
    /// In bytes. Symbols that all lanes share are taken to add nothing.
    Integer offset = 0;
  };

  LaneValues::State state = LaneValues::State::Unknown;
  /// Those that make the access. Empty unless the state is Known.
  std::vector<Lane> lanes;
  unsigned activeLanes = 0;
  Integer size = 0;
  /// In bytes, between neighbours in a row of the block. Unknown when it is not always the same.
  Polynomial stride = Polynomial::unknown();
  /// Some neighbours leave a gap between them.
  bool hasGaps = false;
  bool isRead = false;

  /// No lane's address depends on a run-time distance.
  bool isExact() const;
  size_t distinctAddresses() const;
};

AccessPattern patternOf(const Polynomial &address, Integer size, const Stmt &at, SampleWave &wave);

struct SegmentCount {
  /// Lanes a run-time distance apart are taken to share none.
  unsigned touched = 0;
  /// Had the same lanes used one aligned run of memory.
  unsigned fewest = 0;
};
SegmentCount segmentsOf(const AccessPattern &pattern, const Target &target);

struct Collisions {
  unsigned degree = 1;
  /// All that meet another, and those that queue for the worst bank.
  std::set<unsigned> lanes;
  std::set<unsigned> worst;
};
Collisions collisionsOf(const AccessPattern &pattern, const Target &target);

/// The most words that one pass of lanes wants from one bank. The pattern is exact.
unsigned conflictDegreeOf(const AccessPattern &pattern, const Target &target);

} // namespace clang::gputidy
