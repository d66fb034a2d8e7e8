#include "gpu-tidy/support/Assert.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Process.h"

namespace clang::gputidy {

const bool AssertionsAreOn = llvm::sys::Process::GetEnv("GPU_TIDY_ASSERTIONS") == "1";

void failAssertion(const char *claim, const char *file, unsigned line) {
  llvm::report_fatal_error(llvm::Twine(file) + ":" + llvm::Twine(line) + ": expected that " +
                           claim);
}

} // namespace clang::gputidy
