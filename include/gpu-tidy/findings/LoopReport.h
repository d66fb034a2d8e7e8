#pragma once

#include <string>
#include <vector>

namespace clang::gputidy {

/// What `--explain-loops` says about one access.
struct AccessReport {
  std::string text;
  unsigned line = 0;
  /// "read", "write" or "update".
  std::string kind;
  /// For each index, leftmost first: 1 when it is the same on every iteration.
  std::vector<char> invariantIndices;
  /// The one index that varies, from 0; -1 when none or several do.
  int varyingDimension = -1;
  /// In elements per iteration; "" when it has none.
  std::string stride;
  std::string whyNoStride;
  /// In elements between neighbouring lanes, or "irregular", "data-dependent" or "one lane". ""
  /// when it is unknown, and for a thread's own array.
  std::string laneStride;
};

/// What `--explain-loops` says about one loop. Counts are decimal text, and "" when unknown.
struct LoopReport {
  unsigned line = 0;
  unsigned column = 0;
  /// 0 for an outermost loop.
  unsigned depth = 0;
  std::string keyword;
  std::string counter;
  std::string step;

  std::string constant;
  std::string bound;
  std::string symbolic;
  std::string divisor;
  bool assumesNoWrap = false;
  std::string whyNotConstant;

  std::vector<AccessReport> accesses;
  /// 0 when it is not vectorizable.
  unsigned vectorWidth = 0;
  std::string whyNotVectorizable;
  /// The first line of each statement in each group.
  std::vector<std::vector<unsigned>> shiftGroups;
  /// A verdict on each request.
  std::vector<std::string> pragmas;
};

} // namespace clang::gputidy
