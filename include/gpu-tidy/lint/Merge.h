#pragma once

#include "gpu-tidy/lint/Reports.h"

namespace clang::gputidy {

/// Each finding and each function once, in the order of files and lines.
struct Merged {
  std::vector<Report> reports;
  /// Without their reports.
  std::vector<FunctionReport> functions;
  /// Each instantiation whose loops differ from those of the ones before.
  std::vector<FunctionReport> explained;
};

/// Combines what all instantiations and translation units say of each function. A fix survives
/// only if every one of them proposes the same edits.
Merged merge(llvm::ArrayRef<const FunctionReport *> functions);

/// Fixes that can be applied together as they are. Earlier checks win conflicts.
std::vector<const Report *> compatibleFixes(llvm::ArrayRef<const Report *> fixable);

} // namespace clang::gputidy
