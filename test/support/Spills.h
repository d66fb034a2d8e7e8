#pragma once

#include "support/Sandbox.h"

namespace testing {

/// A kernel `recur` on line 2 that keeps so many floats alive. `head` stands before `void`.
inline std::string kernelHolding(const std::string &floats,
                                 const std::string &head = "static __global__") {
  return "\n" + head + R"( void recur(float *out, const float *in, int steps) {
  float state[)" +
         floats + R"(] = {};
  for (int step = 0; step < steps; ++step)
#pragma unroll
    for (int i = 0; i < )" +
         floats + R"(; ++i)
      state[i] = state[i] * in[step] + in[threadIdx.x + i];
#pragma unroll
  for (int i = 0; i < )" +
         floats + R"(; ++i)
    out[i * 64 + threadIdx.x] = state[i];
}
)";
}

inline std::string launching(const std::string &statements) {
  return "void run(float *p, int n) {\n" + statements + "\n}\n";
}

inline const std::string ResourceChecks = "--checks=-*,gpu-register-spill,gpu-resource-regression";

/// The toolkit's program is on `PATH`. If not, the test says that it was cut short.
bool hasProgram(const std::string &name);

} // namespace testing
