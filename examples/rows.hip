// Walks through rows and records, and loops whose pragmas ask for something.
#include <hip/hip_runtime.h>

__global__ void column_sums(float *sums, const float *matrix, unsigned rows, unsigned pitch) {
  unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0.0f;
#pragma unroll
  for (unsigned row = 0; row < rows; ++row)
    sum += matrix[row * pitch + column];
  sums[column] = sum;
}

__global__ void conjugate(float *out, const float *in) {
  int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  out[i] = in[i];
  out[i + 1] = -in[i + 1];
}

__global__ void scale_features(float *__restrict__ out, const float *__restrict__ in, float gain) {
  int first = 64 * (blockIdx.x * blockDim.x + threadIdx.x);
  float *to = out + first;
  const float *from = in + first;
  for (int i = 0; i < 64; ++i)
    to[i] = gain * from[i];
}

__global__ void horner(float *values, const float *__restrict__ coefficients) {
  float x = values[threadIdx.x], result = 0.0f;
#pragma unroll
  for (int i = 0; i < 3; ++i)
    result = result * x + coefficients[i];
  values[threadIdx.x] = result;
}
