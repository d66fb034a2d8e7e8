// checks: gpu-loop-invariant,gpu-constant-trip-count,gpu-loop-accumulator
#include <hip/hip_runtime.h>

template <class T, int N> __device__ T ramp(T x) {
  T sum = 0;
  for (int i = 0; i < N; ++i) // [remark safe "trip count of 4 in 'ramp<double, 4>'"]
    sum += T(1) / x * i;      // [remark safe]
  return sum;
}

template <bool Drifts> __device__ float drifting(float x, int n) {
  float sum = 0.0f;
  for (int i = 0; i < n; ++i) {
    sum += sqrtf(x) * i; // [remark none "not in every instantiation"]
    if constexpr (Drifts)
      x += 1.0f;
  }
  return sum;
}

template <int N> __device__ void sometimesEmpty(float *out) {
  for (int i = 0; i < N; ++i) // [remark none "trip count of 0 in"]
    out[i] = 1.0f;
}

template <class T> __device__ void total(T *__restrict__ out, const T *__restrict__ in, int n) {
  for (int i = 0; i < n; ++i)
    *out += in[i]; // [remark safe]
}

template <class T, int N> __device__ void neverInstantiated(T *out, float x, int t) {
  T copy(out[0]);
  for (int i = 0; i < N; ++i)
    out[i] = expf(x) * i + copy; // [remark safe]
  for (int i = t; i < t + 3; ++i) // [remark safe "trip count of 3"]
    out[i] = 0;
}

__global__ void instances(float *__restrict__ out, const float *__restrict__ in, int *idx, int n, int m) {
  out[0] = ramp<float, 2>(in[0]) + ramp<double, 4>(in[1]);
  out[1] = drifting<false>(in[2], n) + drifting<true>(in[3], n);
  sometimesEmpty<0>(out + 8);
  sometimesEmpty<2>(out + 8);
  total(out + 16 + threadIdx.x, in, n);
}
