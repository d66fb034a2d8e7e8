#pragma once

#include "gpu-tidy/prove/Witness.h"

namespace clang::gputidy {

struct Answer {
  /// Where there is none, the claim is either impossible or past the budget.
  std::optional<Witness> witness;
  bool isImpossible = false;
};

/// Decides conditions over the integers. Each witness has been tried on the condition itself.
class Prover {
public:
  explicit Prover(Terms &terms) : terms(terms) {}

  const Answer &find(Guard claim);
  /// A witness of the claim that also meets as many of the wishes as possible, the first ones
  /// first.
  std::optional<Witness> findPreferring(Guard claim, ArrayRef<Guard> wishes);

  /// How many linear systems it has solved.
  size_t effort() const { return samples; }

private:
  class Search;
  Guard withDomains(Guard claim);
  Guard withPlainSizes(Guard claim);

  Terms &terms;
  std::map<Guard, Answer> answers;
  size_t samples = 0;
  size_t hardSamples = 0;
};

} // namespace clang::gputidy
