#pragma once

#include "gpu-tidy/target/Figures.h"

#include <cstdint>

namespace clang::gputidy {

enum class Verdict : std::uint8_t { NotMeasured, NoChange, Improves, Regresses };

/// "not-measured", "no-change", "improves" or "regresses".
llvm::StringRef nameOf(Verdict verdict);

/// What one fix does to one kernel.
struct KernelChange {
  std::string kernel;
  std::string architecture;
  std::string compiler;
  bool countsPtx = false;
  /// The line of the loop whose iteration was counted; 0 when it was the whole thread.
  unsigned loopLine = 0;
  Figures before;
  Figures after;
  Verdict verdict = Verdict::NotMeasured;
  std::string reason;
  /// The share of the scope's cost that the fix removes.
  double gain = 0;
};

struct Measurement {
  Verdict verdict = Verdict::NotMeasured;
  std::string reason;
  /// The one that decides the verdict comes first.
  std::vector<KernelChange> changes;
  /// How many kernels the fix reaches, measured or not.
  unsigned kernels = 0;

  double gain() const { return verdict == Verdict::Improves ? changes.front().gain : 0; }
};

void transfer(Archive &archive, KernelChange &it);
void transfer(Archive &archive, Measurement &it);

} // namespace clang::gputidy
