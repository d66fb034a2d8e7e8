#pragma once

#include "gpu-tidy/program/CallGraph.h"
#include "gpu-tidy/support/HeldFunctions.h"

#include <map>

namespace clang::gputidy {

/// A `constexpr` function that picks one function of several instantiates them all, often with
/// arguments that they are not written for. Those that no constant ends up holding never run.
class ConstantTables {
public:
  ConstantTables(const CallGraph &calls, SyntaxTrees &trees) : calls(calls), trees(trees) {}

  bool isPassedOver(const FunctionDecl &function);

private:
  /// The functions in the constants that its calls go into. Nothing if it may be called otherwise.
  const std::optional<HeldFunctions> &picksOf(const FunctionDecl &table);
  const APValue *constantAround(const Call &call);

  const CallGraph &calls;
  SyntaxTrees &trees;
  std::map<const FunctionDecl *, std::optional<HeldFunctions>> known;
};

} // namespace clang::gputidy
