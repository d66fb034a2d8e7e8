#include "support/Spills.h"

#include "llvm/Support/Program.h"

namespace testing {

bool hasProgram(const std::string &name) {
  bool isFound = static_cast<bool>(llvm::sys::findProgramByName(name));
  if (!isFound)
    WARN("not tested, as there is no " << name);
  return isFound;
}

} // namespace testing
