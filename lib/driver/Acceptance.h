#pragma once

#include "Fixer.h"
#include "gpu-tidy/report/Baseline.h"

namespace clang::gputidy {

/// The baselines of a run: the command line's, or else the one that each file's configuration
/// names.
class Baselines {
public:
  /// Fails before any file is linted, if the command line's cannot be read.
  static llvm::Expected<Baselines> open(const RunOptions &options);

  /// Takes what they accept out of the outcome. Returns the summary's line about it.
  std::string hideAccepted(const Project &project, Outcome &outcome);

  /// Null where none applies.
  Baseline *baselineFor(const Place &place, const Project &project, Outcome &outcome);

  /// The findings that were hidden.
  Accepted accepted;

private:
  bool isOff = false;
  std::optional<Baseline> given;
  std::map<std::string, std::optional<Baseline>> configured;
};

/// Writes the outcome to the baseline of `--write-baseline`. Returns the summary's lines about it.
llvm::Expected<std::string> writeBaseline(const Outcome &outcome, const RunOptions &options);

/// Adds the errors for what is still unseen: a file with no readable kernel, and `--strict`.
void failOnUnseen(const Project &project, Outcome &outcome);

} // namespace clang::gputidy
