#include <hip/hip_runtime.h>

constexpr int Width = 160;

// With --resources: the state spills, since nothing says that blocks are small.
static __global__ void recur(float *__restrict__ out, const float *__restrict__ in, int steps) {
  float state[Width] = {};
  for (int step = 0; step < steps; ++step) {
#pragma unroll
    for (int i = 0; i < Width; ++i)
      state[i] = state[i] * in[step] + in[threadIdx.x + i];
  }
#pragma unroll
  for (int i = 0; i < Width; ++i)
    out[i * 128 + threadIdx.x] = state[i];
}

void run(float *out, const float *in, int steps) { recur<<<1, 128>>>(out, in, steps); }
