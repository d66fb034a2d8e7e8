#pragma once

#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/StringMap.h"

namespace clang::gputidy {

/// While it lives, this thread's Clang works out each integer that `constexpr` functions give only
/// once. Left alone, it runs a table of tuning parameters again in every instantiation.
class ConstantCalls {
public:
  ConstantCalls();
  ~ConstantCalls();
  ConstantCalls(const ConstantCalls &) = delete;
  ConstantCalls &operator=(const ConstantCalls &) = delete;

  llvm::StringMap<llvm::APSInt> results;

private:
  ConstantCalls *outer;
};

} // namespace clang::gputidy
