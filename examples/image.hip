// Two steps of an image pipeline: unpack RGBA bytes to floats, and blur along a line.
#include <hip/hip_runtime.h>

constexpr int Radius = 2;

__global__ void unpack(float4 *colours, const unsigned *pixels, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count)
    return;
  unsigned pixel = pixels[i];
  float r = float(pixel & 0xff) / 255.0f;
  float g = float((pixel >> 8) & 0xff) / 255.0f;
  float b = float((pixel >> 16) & 0xff) / 255.0f;
  float a = float(pixel >> 24) / 255.0f;
  colours[i] = make_float4(r, g, b, a);
}

__global__ void blur(float *__restrict__ out, const float *__restrict__ in, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < Radius || i >= count - Radius)
    return;
  float sum = 0.0f;
  for (int tap = i - Radius; tap <= i + Radius; ++tap)
    sum += in[tap];
  out[i] = sum / (2 * Radius + 1);
}
