#include "gpu-tidy/findings/Gap.h"

#include "llvm/ADT/STLForwardCompat.h"

namespace clang::gputidy {

llvm::StringRef nameOf(Gap::Kind kind) {
  constexpr llvm::StringRef Names[] = {"lost-launch", "uninstantiated", "missing-library",
                                       "inactive-code", "no-includer"};
  return Names[llvm::to_underlying(kind)];
}

void transfer(Archive &archive, Gap &it) { archive(it.kind, it.place, it.subject, it.reason); }

} // namespace clang::gputidy
