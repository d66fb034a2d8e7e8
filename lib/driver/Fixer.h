#pragma once

#include "Project.h"

namespace clang::gputidy {

struct FixedFiles {
  /// The new text of each file that changed.
  Overlay texts;
  std::map<std::string, size_t> counts;
  /// What the applied fixes assume, by file and function. Later rounds' fixes were never shown.
  std::map<std::pair<std::string, std::string>, std::set<std::string>> assumptions;
  /// Each fix that was undone, and why.
  std::vector<std::string> problems;
};

/// The file, line and check of each finding that the baseline hides.
using Accepted = std::set<std::tuple<std::string, unsigned, std::string>>;

/// Fixes in memory, in rounds: apply the fixes that fit together, parse again, and repeat until
/// none is left. A round that adds a compile error or changes what a name or an operator means is
/// undone. `shown` holds the original texts. With `--measure`, `measured` holds the first verdicts.
/// A kernel then gets one fix in a round, and only one that still improves it after the fixes
/// before.
FixedFiles applyFixes(Project &project, Outcome &shown, const Accepted &accepted,
                      llvm::ArrayRef<Report> measured, const RunOptions &options);

/// Reads the files that findings point into, and reports those that changed since their parse.
void loadTexts(const Project &project, llvm::ArrayRef<Report> reports, Outcome &outcome);

} // namespace clang::gputidy
