// Prints the median microseconds of the kernel NAME, whose file is included first.
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
  constexpr int Threads = 1 << 18, Steps = 256, Runs = 51;
  constexpr size_t Bytes = sizeof(float) * Threads * Steps;
  float *out = nullptr, *in = nullptr;
  cudaMalloc(&out, Bytes);
  cudaMalloc(&in, Bytes);
  cudaMemset(out, 0x3f, Bytes);
  cudaMemset(in, 0x3f, Bytes);
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  std::vector<float> times(2 * Runs);
  for (float &time : times) {
    cudaEventRecord(start);
    NAME<<<Threads / 1024, 1024>>>(out, in, Steps, Threads);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&time, start, stop);
  }
  if (cudaError_t error = cudaGetLastError()) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
    return 1;
  }
  // The first half warms the clocks up.
  std::sort(times.begin() + Runs, times.end());
  std::printf("%.1f\n", 1000 * times[Runs + Runs / 2]);
}
