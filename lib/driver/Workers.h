#pragma once

#include "gpu-tidy/support/Archive.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <string>

namespace clang::gputidy {

/// The code of the error for a task that crashed.
constexpr std::errc Crash = std::errc::state_not_recoverable;

struct WorkerOptions {
  unsigned jobs = 1;
  /// For one task. 0 for none.
  unsigned seconds = 0;
  /// The first word of a progress line on a terminal. "" for no such line.
  llvm::StringRef activity;
};

/// Runs `task(0)` to `task(count - 1)`, each in a process of its own, so that a crash or a hang
/// costs only that task. `finish` runs in this process, with the task's result or why it has none.
void runInWorkers(size_t count, WorkerOptions options, llvm::function_ref<std::string(size_t)> task,
                  llvm::function_ref<void(size_t, llvm::Expected<std::string>)> finish);

template <class T> llvm::Error unpackResult(llvm::Expected<std::string> bytes, T &result) {
  if (!bytes)
    return bytes.takeError();
  auto unpacked = Archive::unpack<T>(*bytes);
  if (!unpacked)
    return llvm::createStringError("its result was cut short");
  result = std::move(*unpacked);
  return llvm::Error::success();
}

} // namespace clang::gputidy
