#pragma once

#include "gpu-tidy/findings/Reports.h"

namespace clang::gputidy {

/// Numbers the warnings by the rule that docs/ranking.md states.
void rankWarnings(llvm::MutableArrayRef<Report> reports);

/// The warnings, by rank.
std::vector<const Report *> ranked(llvm::ArrayRef<Report> reports);

/// A measured gain where there is one, and else the estimate.
double wasteOf(const Report &report);

} // namespace clang::gputidy
