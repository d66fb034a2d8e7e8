#pragma once

#include "gpu-tidy/prove/KernelModel.h"

namespace clang::gputidy {

/// Two threads that run one model. The model's own unknowns are the first thread's, and the second
/// has a twin of each on which the two need not agree.
class ThreadPair {
public:
  enum class Blocks : bool { Same, Different };
  ThreadPair(KernelModel &model, Blocks blocks);

  Polynomial second(const Polynomial &value);
  Guard second(Guard guard);

  struct Meeting {
    Guard guard = Never;
    /// Otherwise other values of arguments or data may make more bytes meet.
    bool isExact = true;
  };
  /// Where the first thread's access and the second's share a byte, whatever the open values are.
  Meeting meetingOf(const Touch &first, const Touch &later);

  const Blocks blocks;
  /// What the two need not agree on.
  const Role own;
  Guard areDistinct = Never;
  Guard areInOneWave = Never;

private:
  std::optional<Polynomial> twinOf(SymbolId id);
  /// Takes the open terms out of the difference, and gives the condition for them to cancel.
  Guard cancelOpenTerms(Polynomial &difference, unsigned levels);
  Guard areEqual(SymbolId a, SymbolId b, unsigned levels);
  Guard areEqual(const Polynomial &a, const Polynomial &b, unsigned levels);

  Terms &terms;
  Guards &guards;
  std::map<SymbolId, Polynomial> twins;
  llvm::DenseMap<Guard, Guard> twinGuards;
  unsigned depth = 0;
};

} // namespace clang::gputidy
