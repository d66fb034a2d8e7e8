#pragma once

#include "KernelSurvey.h"

namespace clang::gputidy {

/// Finishes the drafts of the kernels that spill: one report for each, about its worst
/// instantiation. A fix stays only if compiling it shows that less spills.
std::vector<Report> findSpills(const KernelSurvey &survey, const std::deque<Unit> &units,
                               const RunOptions &options);

/// Moves the report and its fix to where other fixes have left the kernel. Once applied, it has no
/// fix.
void refreshFix(Report &spill, const std::deque<Unit> &units);

} // namespace clang::gputidy
