#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <string>

namespace clang::gputidy {

struct WorkerLimits {
  unsigned jobs = 1;
  /// For one task. 0 for none.
  unsigned seconds = 0;
};

/// Runs `task(0)` to `task(count - 1)`, each in a process of its own, so that a crash or a hang
/// costs only that task. `finish` runs in this process, with the task's result or why it has none.
void runInWorkers(size_t count, WorkerLimits limits, llvm::function_ref<std::string(size_t)> task,
                  llvm::function_ref<void(size_t, llvm::Expected<std::string>)> finish);

} // namespace clang::gputidy
