// A private histogram, which does not fit in registers, and its normalization.
#include <hip/hip_runtime.h>

__global__ void histogram(float *__restrict__ shares, const int *__restrict__ bins, int n) {
  int counts[48] = {};
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    counts[bins[i]] += 1;
  float total = n;
  for (int bin = 0; bin < 48; ++bin)
    shares[bin * blockDim.x + threadIdx.x] = counts[bin] / total;
}
