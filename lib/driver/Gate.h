#pragma once

#include "Acceptance.h"

namespace clang::gputidy {

/// Adds a finding for each kernel whose figures are worse than its baseline's. Returns the notes
/// about what could not be compared.
std::vector<std::string> addRegressions(Baselines &baselines, const Project &project,
                                        Outcome &outcome);

} // namespace clang::gputidy
