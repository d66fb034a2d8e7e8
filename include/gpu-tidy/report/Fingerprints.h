#pragma once

#include "gpu-tidy/report/Outcome.h"

namespace clang::gputidy {

/// Names a finding by its check, its function and the code on its line. SARIF and baselines of
/// version 1 hold it, so it must never change.
std::string lineFingerprintOf(const Report &report, const Outcome &outcome);

/// Names findings by their check, their function and the tokens of their statement, so that no
/// layout or comment changes the name. Baselines of version 2 hold it, so it must never change.
class StatementFingerprints {
public:
  std::string of(const Report &report, const Outcome &outcome);

private:
  /// By file, the offsets at which its statements start.
  std::map<std::string, std::vector<unsigned>> starts;
};

} // namespace clang::gputidy
