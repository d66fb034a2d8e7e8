#pragma once

#include "gpu-tidy/analysis/values/Integer.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <vector>

namespace clang::gputidy {

/// `constant + sum of coefficient * column` is zero, or else not negative.
struct LinearRow {
  llvm::SmallVector<std::pair<unsigned, Integer>, 4> terms;
  Integer constant = 0;
  bool isEquation = false;
};

enum class Sampled : std::uint8_t { Empty, Found, GaveUp };

/// The only user of isl. `point` has the number of columns, and gets a solution in integers.
Sampled sampleByIsl(llvm::ArrayRef<LinearRow> rows, std::vector<Integer> &point);

} // namespace clang::gputidy
