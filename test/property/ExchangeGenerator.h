#pragma once

#include "property/Random.h"

namespace testing {

/// A kernel whose threads hand values to each other through the shared arrays `a` and `b`.
struct ExchangeKernel {
  int width = 0;
  int height = 1;
  /// It has `t`, `n` and a value `v` of each thread's own, and the two arrays.
  std::vector<std::string> lines;
  /// The launch shows that `n` is this. 0 where it does not.
  int shownCount = 0;

  int threads() const { return width * height; }
  int elements() const { return 2 * threads(); }
};

/// The functions that such kernels call.
extern const std::string ExchangeHelpers;

/// Makes a kernel with no flaw, and mostly goes on to drop or move a barrier or to shift an index.
ExchangeKernel randomExchange(unsigned seed);

} // namespace testing
