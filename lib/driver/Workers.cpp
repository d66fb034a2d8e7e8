#include "Workers.h"
#include "Paging.h"

#include "gpu-tidy/support/Memory.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/thread.h"

#include <array>
#include <csignal>
#include <cstring>

#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace clang::gputidy {
namespace {

/// Only the pages that are used cost memory, and deep expressions need many.
constexpr unsigned StackSize = 512U << 20;
constexpr int OutOfMemoryStatus = 77;

struct Worker {
  size_t task;
  pid_t process;
  int pipe;
  std::string received;
};

[[noreturn]] void work(int pipe, unsigned seconds, pid_t parent,
                       llvm::function_ref<std::string()> task) {
  // However the parent ends, it leaves no worker behind.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent)
    _exit(1);
  alarm(seconds);
  tuneHeapForParsing();
  mapCodeInLargePages();
  onOutOfMemory([] { _exit(OutOfMemoryStatus); });
  // Starting the thread fails if there is no room for its stack.
  llvm::install_fatal_error_handler([](void *, const char *, bool) { _exit(OutOfMemoryStatus); });
  llvm::thread(std::optional(StackSize), [&] {
    llvm::remove_fatal_error_handler();
    reserveLargePages();
    llvm::raw_fd_ostream(pipe, true) << task();
    _exit(0);
  }).join();
  _exit(1);
}

llvm::Expected<std::string> resultOf(Worker &worker, unsigned seconds) {
  close(worker.pipe);
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, worker.process, &status, 0);
  if (WIFEXITED(status) && WEXITSTATUS(status) == 0)
    return std::move(worker.received);
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
    return llvm::createStringError("stopped after " + llvm::Twine(seconds) +
                                   " seconds; raise --timeout to go on");
  if (WIFEXITED(status) && WEXITSTATUS(status) == OutOfMemoryStatus)
    return llvm::createStringError("ran out of memory; allow more, or lower -j");
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
    return llvm::createStringError(
        "its process was killed, as the system does when memory runs out; allow more, or lower -j");
  return llvm::createStringError(
      std::make_error_code(Crash),
      llvm::Twine("Clang or a check crashed on it (") +
          (WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "fatal error") + ")");
}

/// False once the worker has closed its pipe.
bool receive(Worker &worker) {
  std::array<char, 1 << 16> buffer;
  ssize_t size = llvm::sys::RetryAfterSignal(-1, read, worker.pipe, buffer.data(), buffer.size());
  worker.received.append(buffer.data(), std::max<ssize_t>(size, 0));
  return size > 0;
}

} // namespace

void runInWorkers(size_t count, WorkerOptions options, llvm::function_ref<std::string(size_t)> task,
                  llvm::function_ref<void(size_t, llvm::Expected<std::string>)> finish) {
  std::vector<Worker> running;
  bool showsProgress = !options.activity.empty() && llvm::sys::Process::StandardErrIsDisplayed();
  pid_t self = getpid();
  for (size_t next = 0; next < count || !running.empty();) {
    if (next < count && running.size() < options.jobs) {
      std::array<int, 2> ends = {-1, -1};
      pid_t process = pipe(ends.data()) == 0 ? fork() : -1;
      if (process == 0)
        work(ends[1], options.seconds, self, [&] { return task(next); });
      if (process < 0) {
        finish(next,
               llvm::createStringError("cannot start a process for it: " + llvm::sys::StrError()));
        close(ends[0]);
      } else {
        running.push_back({next, process, ends[0], {}});
      }
      close(ends[1]);
      ++next;
      continue;
    }
    if (showsProgress)
      llvm::errs() << "\r" << options.activity << ": " << next - running.size() << " of " << count
                   << " done";
    std::vector<pollfd> pipes;
    pipes.reserve(running.size());
    for (const Worker &worker : running)
      pipes.push_back({worker.pipe, POLLIN, 0});
    poll(pipes.data(), pipes.size(), -1);
    for (size_t index = running.size(); index-- > 0;)
      if (pipes[index].revents != 0 && !receive(running[index])) {
        finish(running[index].task, resultOf(running[index], options.seconds));
        running.erase(running.begin() + static_cast<long>(index));
      }
  }
  if (showsProgress && count > 0)
    llvm::errs() << "\r\033[K";
}

} // namespace clang::gputidy
