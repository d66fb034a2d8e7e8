#pragma once

#include "gpu-tidy/report/Fingerprints.h"
#include "gpu-tidy/report/RecordedKernels.h"

#include "llvm/Support/Error.h"

namespace clang::gputidy {

/// The findings, skips and gaps that a project has accepted for now.
class Baseline {
public:
  /// `path` is where the file is, or will be. Its entries name files relative to that.
  static llvm::Expected<Baseline> parse(llvm::StringRef text, llvm::StringRef path);
  struct Written {
    std::string text;
    size_t keptKernels = 0;
  };
  /// Keeps from the `old` text what only a compilation could find, where the run made none.
  static Written write(const Outcome &outcome, llvm::StringRef path, llvm::StringRef old);

  /// Uses up one entry, so that a second copy of an accepted finding is new.
  bool take(const Report &report, const Outcome &outcome);
  bool take(const FunctionReport &skipped);
  bool take(const Gap &gap);

  RecordedKernels kernels;

private:
  /// `name` holds an entry's other fields, each on a line.
  bool takeEntry(llvm::StringRef list, const Place &place, const std::string &name);

  std::int64_t version = 0;
  std::string folder;
  StatementFingerprints fingerprints;
  std::vector<llvm::json::Value> spills;
  /// By list, file and name.
  std::map<std::tuple<std::string, std::string, std::string>, std::int64_t> counts;
};

} // namespace clang::gputidy
