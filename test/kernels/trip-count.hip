// checks: gpu-constant-trip-count
#include <hip/hip_runtime.h>
#include <initializer_list>

#define TAPS 5
#define ONCE(code) do { code; } while (0)
enum { Radius = 2 };

__global__ void counted(float *out, const float *in, int *idx, int n, int m) {
  unsigned t = blockIdx.x * blockDim.x + threadIdx.x;
  float s = 0.0f, taps[3] = {1.0f, 2.0f, 3.0f};
  for (int i = 0; i < TAPS; ++i) // [remark safe "trip count of 5"]
    s += in[i];
  for (int i = m - Radius; m + Radius >= i; i += 2) // [remark safe "trip count of 3"]
    s += in[i + Radius];
  for (unsigned i = threadIdx.x; i < threadIdx.x + 4; ++i) // [remark safe "trip count of 4"]
    s += in[i];
  for (unsigned i = t; i < t + 4; ++i) // [remark none "assumed not to wrap"]
    s += in[i];
  for (int i = 0; i < min(9, 6) && i != 7; ++i) // [remark safe "trip count of 6"]
    s += in[i];
  for (const float *p = in; p != in + 2; ++p) // [remark safe "trip count of 2"]
    s += *p;
  for (int bit = 1; bit < 100; bit <<= 2) // [remark safe "trip count of 4"]
    s += bit;
  for (float tap : taps) // [remark safe "trip count of 3"]
    s *= tap;
  for (int tap : {1, 2}) // [remark safe "trip count of 2"]
    s += tap;
  int left = 3;
  while (left--) // [remark safe "trip count of 3"]
    s += left;
  for (int i = 0; i < 1000; ++i) // [remark none "trip count of 1000"]
    s += in[i];
  for (int i = 0; i < 8; ++i) // [remark none "trip count of 8"]
    s = powf(sinf(s) + 2.0f, cosf(in[i]));
  for (int i = 0; i < 2; ++i) // [remark none "trip count of 2"]
    for (int j = 0; j < n; ++j)
      s += in[j];
  for (int i = 4; i < 4; ++i) // [warning none "trip count of 0"]
    s = 0.0f;
  out[t] = s;
}

__device__ void endless(float *out, int n) {
  for (unsigned i = n; i >= 0; --i) // [warning none "every value passes"]
    out[i] = 0.0f;
  for (int i = 0; i != 7; i += 2) // [warning none "steps over it"]
    out[i] = 0.0f;
  for (int i = 0; i < 8; --i) // [warning none "moves away"]
    out[i] = 0.0f;
  for (int i = 0; i < 8; i *= 2) // [warning none "stays at 0"]
    out[i] = 0.0f;
  for (unsigned char i = 0; i < 255; i += 2) // [warning none "wraps around"]
    out[i] = 0.0f;
}

__global__ void silent(float *out, const float *in, int *idx, int n, int m) {
  float s = 0.0f;
  ONCE(s += 1.0f);
#pragma unroll
  for (int i = 0; i < 4; ++i)
    s += in[i];
#pragma nounroll
  for (int i = 0; i < 4; ++i)
    s += in[i];
  for (int i = 0; i < min(n, 8); ++i)
    s += in[i];
  for (int i = 0; i < 8; ++i)
    if (idx[i] == m)
      break;
  for (int i = 0; i < 8; ++i)
    if (idx[i] > 7)
      ++i;
  for (unsigned i = threadIdx.x - 1; i < threadIdx.x + 2; ++i)
    s += 1.0f;
  out[threadIdx.x] = s;
}
