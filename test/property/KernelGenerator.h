#pragma once

#include <string>

namespace testing {

struct RandomKernel {
  /// The kernel and the functions that only it calls. It needs `preamble`.
  std::string source;
  /// Whether the kernel only calls a `__host__ __device__` function.
  bool hasHostSide = false;
};

/// A kernel named `k` and the seed, which is rich in what the checks look for and in reasons not
/// to fix it. It has no undefined behaviour that the CPU harness would not trap, except that its
/// threads share elements of global memory.
RandomKernel randomKernel(unsigned seed);

} // namespace testing
