// checks: gpu-loop-invariant,gpu-loop-accumulator,gpu-strided-extract,gpu-constant-trip-count
#include <hip/hip_runtime.h>

__global__ void everything(float *out, const float *in, int *idx, int n, int m) {
  int t = threadIdx.x;
  float x = in[t];
  for (int i = 0; i < n; ++i) {
    float4 v = make_float4(in[i], in[i + 1], in[i + 2], in[i + 3]);
    float product = (v.x + 1.0f) * (v.y + 2.0f) * (v.z + 3.0f) * (v.w + 4.0f); // [remark safe]
    for (int k = 0; k < 2; ++k) // [remark safe]
      product -= k / sqrtf(x); // [remark safe]
    out[t] += product * in[m + 64]; // [warning assumed "updated"] [remark assumed "loaded again"]
  }
}
