// Scales each row by the inverse of its norm, with one block per row.
#include <hip/hip_runtime.h>

__global__ void normalize(float *rows, const float *norms, int width) {
  float *row = rows + blockIdx.x * width;
  for (int i = threadIdx.x; i < width; i += blockDim.x)
    row[i] /= norms[blockIdx.x];
}
