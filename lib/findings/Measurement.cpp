#include "gpu-tidy/findings/Measurement.h"

namespace clang::gputidy {

llvm::StringRef nameOf(Verdict verdict) {
  constexpr llvm::StringRef Names[] = {"not-measured", "no-change", "improves", "regresses"};
  return Names[static_cast<size_t>(verdict)];
}

void transfer(Archive &archive, KernelChange &it) {
  archive(it.kernel, it.architecture, it.compiler, it.countsPtx, it.loopLine, it.before, it.after,
          it.verdict, it.reason, it.gain);
}

void transfer(Archive &archive, Measurement &it) {
  archive(it.verdict, it.reason, it.changes, it.kernels);
}

} // namespace clang::gputidy
