#include "Advice.h"

#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/StringExtras.h"

namespace clang::gputidy {

std::string adviceOnIncludes(const ParseLog &log) {
  return "Not found: " + llvm::join(log.missingIncludes, ", ") +
         ". Give the include folders with -p or --extra-arg=-Ifolder";
}

std::string withAdvice(const std::string &problem, const ParseLog &log) {
  llvm::StringRef name = missingNameIn(problem);
  if (!log.missingIncludes.empty())
    return problem + ". " + adviceOnIncludes(log);
  if (startsWithAny(name, {"__", "cuda", "hip", "atomic"}))
    return problem + ". The SDK's headers, or the target, lack that name";
  // A flag can define a name or choose a standard, but it cannot mend the syntax.
  return name.empty()
             ? problem
             : problem + ". If your build defines it, give its flags with -p or --extra-arg";
}

} // namespace clang::gputidy
