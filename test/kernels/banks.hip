// checks: gpu-bank-conflict,gpu-loop-address
#include <hip/hip_runtime.h>

#define TILE 32

// The running pointer must not keep the row length from before the padding.
__global__ void column(float *out, const float *in, int *idx, int n, int m) {
  __shared__ float tile[32][32];
  int lane = threadIdx.x;
  for (int row = 0; row < 32; ++row)
    tile[row][lane] = row + lane; // [remark none]
  __syncthreads();
  out[blockIdx.x * blockDim.x + lane] = tile[lane][m % 4]; // [warning assumed "32-way"]
}

__global__ void bytes(float *out, const float *in, int *idx, int n, int m) {
  __shared__ char tile[TILE][TILE << 1];
  tile[threadIdx.x][1] = n; // [warning safe "16-way"]
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = tile[threadIdx.x ^ 1][1]; // [warning safe "16-way"]
}

__global__ void noticed(float *out, const float *in, int *idx, int n, int m) {
  __shared__ float sized[32][32], flat[32][32], overrun[32][32], passed[32][32];
  sized[threadIdx.x][0] = sizeof(sized); // [warning none]
  flat[threadIdx.x][0] = 1.0f; // [warning none]
  *(&flat[0][0] + 32 * 8) = 2.0f;
  overrun[threadIdx.x][0] = 3.0f; // [warning none]
  if (n > 1000)
    overrun[0][threadIdx.x] = 4.0f;
  passed[threadIdx.x][0] = 5.0f; // [warning none]
  [&] { passed[8][0] = 6.0f; }();
}

__global__ void no_room(float *out, const float *in, int *idx, int n, int m) {
  __shared__ float full[128][128];
  full[threadIdx.x][0] = n; // [warning none]
}

__global__ void interleaved(float *out, const float *in, int *idx, int n, int m) {
  __shared__ float sums[512];
  for (unsigned step = 1; step < blockDim.x; step *= 2)
    if (unsigned at = 2 * step * threadIdx.x; at < blockDim.x)
      sums[at] = n; // [warning none "8-way"]
}

__global__ void harmless(float *out, const float *in, int *idx, int n, int m) {
  __shared__ float padded[32][33], swizzled[32][32], line[1024];
  __shared__ double wide[256];
  __shared__ float4 quads[256];
  __shared__ char small[256];
  int t = threadIdx.x;
  padded[t][m] = swizzled[t][3 ^ t] = line[t + n] = line[3 * t] = line[m] = line[t / 2] = 0.0f;
  wide[t] = small[t] = 1;
  quads[t].x = quads[t].y = quads[t].z = quads[t].w = 0.0f;
  if (t == 0)
    line[32 * t] = line[t * n];
}

__global__ void padded_too_little(float *out, const float *in, int *idx, int n, int m) {
  __shared__ float tile[32][30 + 2];
  tile[threadIdx.x][0] = n; // [warning safe]
}

__global__ void flat_fill(float *out, const float *in, int *idx, int n, int m) {
  __shared__ float filled[32][32], backwards[32][32];
  for (int i = 0; i < n && m > 100; ++i)
    filled[0][i] = backwards[1][-1];
  filled[threadIdx.x][0] = backwards[threadIdx.x][0] = 1.0f; // [warning none] [warning none]
}

__global__ void leftovers(float *out, const float *in, int *idx, int n, int m) {
  __shared__ float staged[1024];
  int i = threadIdx.x * 4;
  if (i + 4 > n)
    for (int j = i; j < n; ++j)
      staged[j] = in[j];
  out[threadIdx.x] = staged[threadIdx.x];
}

__global__ void pointer_to_next_row(float *out, const float *in, int *idx, int n, int m) {
  __shared__ float tile[33][32];
  tile[threadIdx.x & 31][1] = n; // [warning none]
  out[threadIdx.x] = (&tile[threadIdx.x & 31][1])[32];
}

__global__ void full_through_pointers(float *out, const float *in, int *idx, int n, int m) {
  __shared__ float tile[32][32], ping[7680], pong[7680];
  float *either = m > 2 ? ping : pong;
  tile[threadIdx.x & 31][0] = either[0] = n; // [warning none]
}

__global__ void column_from_an_argument(float *out, const float *in, int *idx, int n, int m) {
  __shared__ float tile[32][32];
  tile[threadIdx.x & 31][m] = n; // [warning assumed]
}

__global__ void address_of_an_assignment(float *out, const float *in, int *idx, int n, int m) {
  __shared__ float tile[32][32];
  tile[threadIdx.x & 31][1] = n; // [warning none]
  __syncthreads();
  float *element = &(tile[1][1] = 2);
  out[threadIdx.x] = m;
  idx[threadIdx.x] = reinterpret_cast<unsigned long>(element) % 4;
}

__global__ void value_of_an_assignment(float *out, const float *in, int *idx, int n, int m) {
  __shared__ float tile[32][32];
  out[threadIdx.x] = tile[threadIdx.x & 31][1] = n; // [warning safe]
}
