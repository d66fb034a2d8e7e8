#pragma once

#include "gpu-tidy/findings/Reports.h"

#include <map>

namespace clang::gputidy {

/// Each finding and each function once, in the order of files and lines.
struct Merged {
  std::vector<Report> reports;
  /// Without their reports.
  std::vector<FunctionReport> functions;
  /// Each instantiation whose loops or facts differ from those of the ones before.
  std::vector<FunctionReport> explained;
};

/// Combines what all instantiations, translation units and targets say of each function. A fix
/// survives only if every one of them proposes the same edits.
Merged merge(llvm::ArrayRef<const FunctionReport *> functions);

void sortByPlace(std::vector<Report> &reports);

/// A remark's fix gains little, so it is offered only if it reads well.
void withholdAwkwardFixes(llvm::MutableArrayRef<Report> reports);

bool fixesConflict(const Report &a, const Report &b);

/// The fixes of one round. Earlier checks win conflicts.
std::vector<const Report *> compatibleFixes(llvm::ArrayRef<const Report *> fixable);

/// The edits of fixes that do not conflict, sorted, by file.
std::map<std::string, std::vector<Edit>> editsOf(llvm::ArrayRef<const Report *> fixes);

/// The fixes to give to a tool that applies them all at once, such as `clang-apply-replacements`.
/// Safe ones win conflicts, so that they are not held up by one which the user will not apply.
std::vector<const Report *> fixesToHandOut(llvm::ArrayRef<Report> reports, bool withAssumed);

} // namespace clang::gputidy
