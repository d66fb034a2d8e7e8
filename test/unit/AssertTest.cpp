#include "gpu-tidy/support/Assert.h"

#include <catch2/catch.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

TEST_CASE("the tests run with assertions, and a false one ends the program") {
  auto isStopped = [](bool claim) {
    pid_t child = fork();
    if (child == 0) {
      std::signal(SIGABRT, SIG_DFL);
      GPU_TIDY_ASSERT(claim, "this test expects it to fail once");
      _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return status != 0;
  };
  CHECK(isStopped(false));
  CHECK_FALSE(isStopped(true));
}
