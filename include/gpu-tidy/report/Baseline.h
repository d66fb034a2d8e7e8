#pragma once

#include "gpu-tidy/report/Outcome.h"

#include "llvm/Support/Error.h"

namespace clang::gputidy {

/// Names a finding by its check, its function and the code on its line, so that it keeps the name
/// when lines move, are indented, or gain a comment. Baseline files hold it: it must never change.
std::string fingerprintOf(const Report &report, const Outcome &outcome);

/// The findings that a project has accepted for now.
class Baseline {
public:
  /// `path` is where the file is, or will be. Its entries name files relative to that.
  static llvm::Expected<Baseline> parse(llvm::StringRef text, llvm::StringRef path);
  static std::string write(const Outcome &outcome, llvm::StringRef path);

  /// Uses up one entry, so that a second copy of an accepted finding is new.
  bool take(const Report &report, const Outcome &outcome);

private:
  std::string folder;
  std::map<std::pair<std::string, std::string>, std::int64_t> counts;
};

} // namespace clang::gputidy
