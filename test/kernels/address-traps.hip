// checks: gpu-loop-address
#include <hip/hip_runtime.h>

#define WIDTH m + 1

__global__ void precedence(float *out, const float *in, int *idx, int n, int m) {
  int t = threadIdx.x & 3;
  float sum = 0.0f;
  for (int row = m; row < n; ++row)
    sum += in[row * ((m + 7) / 8 * 8) + t]; // [remark safe]
  for (int row = m; row < n; ++row)
    sum += in[(m % 3) * row + t]; // [remark safe]
  for (int row = 1; row < n; ++row)
    sum += in[row * WIDTH + t]; // [remark none]
  for (int row = 0; row < n; ++row)
    sum += (row * m + t)[in] * (row * m + t + 1)[in]; // [remark safe]
  out[t] = sum;
}

__global__ void signs(float *out, const float *in, int *idx, int n, int m) {
  const float *middle = in + 2000;
  float sum = 0.0f;
  for (int d = -m; d <= m; ++d)
    if (d != 0)
      sum += middle[-d * n]; // [warning safe]
  for (int d = n; d > 0; --d)
    sum += in[(n - d) * m]; // [warning safe]
  out[threadIdx.x] = sum;
}

__global__ void wrapsOnceMultipliedOut(float *out, const float *in, int *idx, int n, int m) {
  float sum = 0.0f;
  for (int d = -1; d < m; ++d)
    sum += in[(d + 1) * blockDim.x + threadIdx.x]; // [warning assumed]
  for (int d = 0; d < m; ++d)
    sum += in[2000 + d * -n * blockDim.y]; // [warning assumed]
  out[threadIdx.x] = sum;
}

__global__ void skippedStart(float *out, const float *in, int *idx, int n, int m) {
  unsigned pitch = 8 + m, t = threadIdx.x & 3;
  float sum = 0.0f;
  for (int i = 0; i < n; ++i)
    if (i > 1)
      sum += in[(i - 2) * pitch + t]; // [warning assumed]
  int far = 1500000000 + m;
  for (int i = 0; i < n; ++i)
    if (i == 3)
      sum += in[(i - 3) * far + m]; // [warning safe]
  out[t] = sum;
}

__global__ void literals(float *out, const float *in, int *idx, int n, int m) {
  float sum = 0.0f;
  for (int i = 010; i < n; ++i)
    sum += in[i * m + 0x10]; // [remark safe]
  for (int i = 0; i < n; ++i)
    sum += in[(unsigned char)(i * 56 + m)]; // [warning none]
  out[threadIdx.x] = sum;
}

__device__ float farRow(const float *p, size_t end, int bits, size_t back) {
  float sum = 0.0f;
  for (size_t i = 1; i < end; ++i)
    sum += p[(i << bits) - back]; // [remark safe]
  return sum;
}

__global__ void wideShift(float *out, const float *in, int *idx, int n, int m) {
  out[threadIdx.x] = farRow(in, 2, 33 + m, size_t(1) << (33 + m));
}

__global__ void innerPointerHidesOuter(float *out, const float *in, int *idx, int n, int m) {
  const float *p = in, *other = in + 512;
  unsigned pitch = m + 3;
  float sum = 0.0f;
  for (int i = 0; i < n; ++i) {
    sum += p[i * pitch]; // [warning assumed]
    const float *p = other;
    sum *= p[i * pitch];
  }
  out[threadIdx.x] = sum;
}

__device__ float throughLambda(int pitch, const float *in, int n) {
  auto total = [&](int column) {
    float sum = 0.0f;
    for (int i = 0; i < n; ++i)
      sum += in[i * pitch + column]; // [remark safe]
    return sum;
  };
  return total(3);
}

__global__ void parametersInOnePosition(float *out, const float *in, int *idx, int n, int m) {
  out[threadIdx.x] = throughLambda(m, in, n);
}

template <int Rows> __device__ void neverInstantiated(float *to, int pitch) {
#pragma unroll
  for (int j = 0; j < Rows; ++j)
    to[j * pitch + threadIdx.x] = 0.0f; // [remark none]
}

__global__ void stepOnlyLooksPositive(float *out, const float *in, int *idx, int n, int m) {
  size_t pitch = m + 1;
  const unsigned back = -1;
  int direction = m == 2 ? -1 : 1;
  float sum = 0.0f;
  for (unsigned i = 9; i > 0; i += back)
    sum += in[i * pitch]; // [remark none]
  for (unsigned char i = 9; i > 0; i += 255)
    sum += in[i * m + 1]; // [remark none]
  for (unsigned i = 40; i < 99; i += direction * blockDim.y)
    sum += in[i * 3 + m]; // [warning assumed]
  out[threadIdx.x] = sum;
}

__global__ void startIsNoExpression(float *out, const float *in, int *idx, int n, int m) {
  float sum = 0.0f;
  for (int i{}; i < n; ++i)
    sum += in[i * 8 + m]; // [remark none]
  for (int i = int(); i < n; ++i)
    sum += in[i * 8 + m]; // [remark safe]
  out[threadIdx.x] = sum;
}

struct __attribute__((packed)) Tight {
  char tag;
  int values[200];
};

__global__ void packedMember(float *out, const float *in, int *idx, int n, int m) {
  __shared__ Tight tight;
  unsigned pitch = m + 1;
  for (int i = 0; i < n; ++i)
    tight.values[i * pitch + 1] = i; // [remark none]
  idx[0] = tight.values[1];
}

__global__ void unsignedStandsForNegative(float *out, const float *in, int *idx, int n, int m) {
  unsigned pitch = blockDim.y + 2, left = threadIdx.y - 1;
  int direction = m == 2 ? -1 : 1;
  for (int i = 0; i < n; ++i)
    out[1000 + i * (-1 * pitch)] += 1.0f; // [warning none]
  for (int i = 0; i < n; ++i)
    out[1000 + i * (direction * pitch)] += 2.0f; // [warning assumed]
  for (unsigned i = -1; i != m; ++i)
    if (i < m)
      out[size_t(i) * pitch + 1] += 3.0f; // [warning none]
  for (int i = 0; i < n; ++i)
    if (i > 0)
      out[i * pitch + left] += 4.0f; // [warning assumed]
}

__global__ void oneNameForOneAddress(float *out, const float *in, int *idx, int n, int m) {
  float2 *pairs = reinterpret_cast<float2 *>(out);
  for (int i = 0; i < n; ++i) {
    pairs[m * 2 + 1].x += i;
    __syncthreads();
    pairs[m * 2 + 1] = {in[i], 1.0f}; // [remark safe]
  }
}
