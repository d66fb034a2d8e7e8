#pragma once

#include "Project.h"

// What a run says about itself, on standard error.

namespace clang::gputidy {

void printMissingIncludes(const Project &project);
void printUnknownTargets(const Project &project);
void printProfile(const Project &project);

/// Why fixes could not be measured, for output that shows no findings.
void printUnmeasured(llvm::ArrayRef<Report> reports);

/// Says which headers are not fixed, as they belong to another git work tree.
void printForeignHeaders(const Project &project, const Outcome &outcome);
/// Says which fixes `--export-fixes` leaves out, as YAML cannot hold their text.
void printUnexportable(const Outcome &outcome, bool withAssumed);

} // namespace clang::gputidy
