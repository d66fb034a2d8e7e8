#pragma once

#include "gpu-tidy/program/Program.h"

namespace clang::gputidy {

/// A loop's count once `blockDim` and the arguments that every launch fixes are put in.
struct LaunchedCount {
  Integer trips = 0;
  std::map<SymbolId, Integer> constants;
};

std::optional<LaunchedCount> launchedCountOf(const Loop &loop, FunctionFacts &facts,
                                             Program &program);

bool stridesByGrid(const Loop &loop, FunctionFacts &facts);

/// A guess that it seldom repeats: it strides by the grid, and every launch in the file makes a
/// thread for each element; or it strides by the block, and every launch fits the block to the
/// data.
bool isCoveredByLaunch(const Loop &loop, FunctionFacts &facts, Program &program);

} // namespace clang::gputidy
