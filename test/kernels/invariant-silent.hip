// checks: gpu-loop-invariant
#include <hip/hip_runtime.h>

constexpr int Tile = 12;
__device__ int calls;
struct Counter {
  float value;
  __device__ float next() { return value += 1.0f; }
};
__device__ float counting(float x) { return x + ++calls; }
__device__ void bump(float *p) { *p += 1.0f; }
__device__ void unseen(float *p);

__global__ void constantsAndIndices(float *out, const float *in, int *idx, int n, int m) {
  const float third = 1.0f / 3.0f;
  for (int i = 0; i < n; ++i) {
    int row = threadIdx.x * Tile + m / 4;
    out[row + i] = sqrtf(2.0f) + third / Tile;
  }
}

__global__ void hiddenWrites(float *out, const float *in, int *idx, int n, int m) {
  float a = in[0], b = in[1], c = in[2], d = in[3], e[2] = {in[4], in[5]}, sum = 0.0f;
  float *alias = &a;
  float4 v = make_float4(a, b, c, d);
  Counter counter{a};
  auto grow = [&c] { c *= 2.0f; };
  for (int i = 0; i < n; ++i) {
    sum += sqrtf(a) + sqrtf(b) + sqrtf(c) + sqrtf(d) + sqrtf(e[0]) + sqrtf(v.y);
    sum += sqrtf(counter.value) + counter.next() + counting(in[i]) / 3.0f;
    *alias += 1.0f;
    bump(&b);
    grow();
    (i & 1 ? d : sum) += 1.0f;
    e[i & 1] += 1.0f;
    v.y += 1.0f;
  }
  out[0] = sum;
}

__global__ void walls(float *out, const float *in, int *idx, int n, int m) {
  __shared__ float pivot;
  volatile float *watched = out;
  float sum = 0.0f, x = in[0];
  for (int i = 0; i < n; ++i) {
    sum += pivot;
    __syncthreads();
  }
  for (int i = 0; i < n; ++i) {
    sum += in[1];
    __threadfence();
  }
  for (int i = 0; i < n; ++i)
    sum += watched[0];
  for (int i = 0; i < n; ++i)
    sum += in[2] + atomicAdd(idx + i, 1);
  for (int i = 0; i < n; ++i) {
    sum += in[3];
    asm volatile("" ::: "memory");
  }
  for (int i = 0; i < n; ++i) {
    sum += in[4] + sqrtf(x);
    unseen(&x);
  }
  for (int i = 0; i < n; ++i)
    sum += sqrtf(__shfl(x, 0)) + 1.0f / clock64();
  out[0] = sum;
}

__global__ void sameObject(float *out, const float *in, int *idx, int n, int m) {
  float *shifted = out + m;
  for (int i = 0; i < n; ++i)
    shifted[i] /= out[0];
}

__device__ void scaleBy(float *row, const float *factor, int n) {
  for (int i = 0; i < n; ++i)
    row[i] *= factor[0];
}
__global__ void callerOverlaps(float *out, const float *in, int *idx, int n, int m) {
  scaleBy(out, out + 1, n);
}

__global__ void launchedInPlace(float *out, const float *in, int *idx, int n, int m) {
  for (int i = 0; i < n; ++i)
    out[i] *= in[0];
}
void launch(float *data) { launchedInPlace<<<1, 64>>>(data, data, nullptr, 4, 4); }

__global__ void seldomRun(float *out, const float *in, int *idx, int n, int m) {
  float x = in[0], sum = 0.0f;
  for (int i = 0; i < n; ++i) {
    if (i == 0)
      sum += expf(x);
    switch (idx[i]) {
    case 0:
      sum += sinf(x);
      break;
    default:
      sum += cosf(x);
    }
    if (idx[i] == m) {
      sum += in[1];
      break;
    }
  }
  out[0] = sum;
}
