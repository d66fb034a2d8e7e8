// checks: gpu-adjacent-access,gpu-vectorizable-loop,gpu-strided-extract
#include <hip/hip_runtime.h>

__global__ void capturedOffset(float *out, const float *in, int *idx, int n, int m) {
  alignas(16) __shared__ float stage[64];
  stage[threadIdx.x & 63] = 1.0f;
  __syncthreads();
  float *window = stage + 1;
  const float *point = in + 3;
  auto pair = [&] { return window[0] + window[1]; }; // [remark none]
  auto other = [&] { return point[0] + point[1]; }; // [remark none]
  auto fill = [=] {
    for (int i = 0; i < 4 * m; ++i) // [remark none]
      window[i] = i;
  };
  fill();
  out[0] = pair() + other();
}

__global__ void alignedOnlyByClang(float *out, const float *in, int *idx, int n, int m) {
  __shared__ float stage[1024];
  stage[threadIdx.x] = n;
  __syncthreads();
  out[0] = stage[2 * m] + stage[2 * m + 1]; // [remark none]
}

__device__ void scale(float *row, const float &by, int quads) {
  for (int i = 0; i < 4 * quads; ++i)
    row[i] *= by;
}

__global__ void referenceIntoTheRow(float *out, const float *in, int *idx, int n, int m) {
  float two = 2.0f;
  if (threadIdx.x == 0 && blockIdx.x == 0) {
    scale(out, two, m);
    scale(out, out[1], m);
  }
}

__global__ void bitCast(float *out, const float *in, int *idx, int n, int m) {
  float v[4] = {in[0], in[8], in[16], in[24]};
  idx[0] = __builtin_bit_cast(int, v[0]) ^ __builtin_bit_cast(int, v[1]) ^
           __builtin_bit_cast(int, v[2]) ^ __builtin_bit_cast(int, v[3]);
}

__global__ void effectInIncrement(float *out, const float *in, int *idx, int n, int m) {
  int steps = 0;
  for (int i = 0; i < 4 * m; i += (++steps, 1))
    out[i] = 1.0f;
  idx[0] = steps;
}

namespace own {
struct float2 {
  float y, x;
};

__device__ float difference(const float *p, int at) {
  return p[2 * at] - p[2 * at + 1]; // [remark none]
}
}

__global__ void usersOwnVector(float *out, const float *in, int *idx, int n, int m) {
  out[0] = own::difference(in, m);
}

__global__ void jumpPastNewVariable(float *out, const float *in, int *idx, int n, int m) {
  if (m == 2)
    goto done;
  out[0] = in[0]; // [warning none]
  out[9] = in[1];
done:;
}

__global__ void storeInASwitch(float *out, const float *in, int *idx, int n, int m) {
  alignas(16) __shared__ float s[64];
  s[0] = s[9] = in[0];
  float first = s[2 * m];
  switch (m) {
  case 2:
    s[5] = 5.0f;
    break;
  }
  out[0] = first + s[2 * m + 1];
}

__global__ void pathForUnalignedPointers(float *out, const float *in, int *idx, int n, int m) {
  if (reinterpret_cast<uintptr_t>(in) % 8 != 0)
    out[0] = in[2 * m] + in[2 * m + 1]; // [remark none]
}

__global__ void indexBehindReference(float *out, const float *in, int *idx, int n, int m) {
  int j = 0;
  int &alias = j;
  for (int i = 0; i < 8; ++i) { // [warning none]
    j = i;
    out[i] = in[alias];
  }
}

__global__ void wordIsBool(float *out, const float *in, int *idx, int n, int m) {
  bool b = n > 0;
  idx[0] = ((b >> 0) & 1) * 3; // [remark none]
  idx[5] = ((b >> 1) & 1) * 3;
  idx[10] = ((b >> 2) & 1) * 3;
  idx[15] = ((b >> 3) & 1) * 3;
}
