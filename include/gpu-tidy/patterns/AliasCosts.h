#pragma once

#include "gpu-tidy/analysis/FunctionFacts.h"

#include "llvm/ADT/SetVector.h"

namespace clang::gputidy {

/// What the optimizer must keep because pointer parameters may overlap.
struct AliasCosts {
  struct Cost {
    enum class Kind : std::uint8_t { Reload, Invariant, Total };
    Kind kind;
    const Access *kept;
    const Access *rival;
  };
  std::vector<Cost> costs;
  /// In their order.
  SmallVector<const ParmVarDecl *> parameters;
};

AliasCosts findAliasCosts(FunctionFacts &facts);

} // namespace clang::gputidy
