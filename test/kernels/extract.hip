// checks: gpu-strided-extract
#include <hip/hip_runtime.h>

typedef float Float8 __attribute__((ext_vector_type(8)));

__global__ void wholeVector(float *out, const float *in, int *idx, int n, int m) {
  float4 v = make_float4(in[0], in[1], in[2], in[3]);
  out[0] = v.x * 0.3f; // [remark safe "lanes 0, 1, 2, 3 of 'v' (stride 1)"]
  out[1] = 0.6f * v.y;
  out[2] = v.z * 0.1f;
  out[3] = v.w * 2;
}

__global__ void promotes(float *out, const float *in, int *idx, int n, int m) {
  uchar4 bytes = make_uchar4(idx[0] + 240, idx[1] * 16, idx[2] | 128, 255);
  int4 q = make_int4(idx[4], idx[5], idx[6], idx[7]);
  idx[8] = (bytes.x + 200) ^ (bytes.y + 200) ^ (bytes.z + 200) ^ (bytes.w + 200); // [remark safe]
  out[0] = q.x * 0.5f; // [remark safe]
  out[1] = q.y * 0.5f;
  out[2] = q.z * 0.5f;
  out[3] = q.w * 0.5f;
}

__global__ void convertsThenScales(float *out, const float *in, int *idx, int n, int m) {
  int4 q = make_int4(idx[0], idx[1], idx[2], idx[3]);
  float a = (float)q.x; // [remark safe "converted to 'float'"]
  float b = (float)q.y;
  float c = (float)q.z;
  float d = (float)q.w;
  out[0] = (a / 3.0f) * (b / 3.0f) * (c / 3.0f) * (d / 3.0f);
}

__global__ void otherVectors(float *out, const float *in, int *idx, int n, int m) {
  Float8 wide = {in[0], in[1], in[2], in[3], in[4], in[5], in[6], in[7]};
  float local[4] = {in[8], in[9], in[10], in[11]};
  unsigned word = idx[0] * 0x9e3779b9u;
  out[0] = (wide[6] - 1) * (wide.s0 - 2) * (wide[2] - 3) * (wide[4] - 4); // [remark safe "stride 2"]
  out[1] = (wide[1] + 1) * (wide[1] + 2) * (wide[1] + 3) * (wide[1] + 4); // [remark safe "stride 0"]
  out[2] = (local[0] + 1) * (local[1] + 1) * (local[2] + 1) * (local[3] + 1); // [remark safe]
  out[3] = (in[m] - 1) * (in[m + 3] - 1) * (in[m + 6] - 1) * (in[m + 9] - 1); // [remark safe "stride 3"]
  idx[1] = ((word & 0xff) - 8) ^ ((word >> 8 & 0xff) - 8) ^ ((word >> 16 & 0xff) - 8) ^ ((word >> 24) - 8); // [remark safe "bits 0, 8, 16, 24"]
}

__global__ void bothBranches(float *out, const float *in, int *idx, int n, int m) {
  float4 v = make_float4(in[0], in[1], in[2], in[3]);
  if (n > 4)
    out[0] = (v.x + 1.0f) * (v.y + 1.0f); // [remark safe]
  else
    out[0] = (v.z + 1.0f) / (v.w + 1.0f);
}

__global__ void fused(float *out, const float *in, int *idx, int n, int m) {
  float4 v = make_float4(in[0], in[1], in[2], in[3]);
  out[0] = v.x * 0.3f + v.y * 0.6f + v.z * 0.1f + v.w * 0.7f; // [remark assumed]
}

__global__ void silent(float *out, const float *in, int *idx, int n, int m) {
  const float4 weights = make_float4(1, 2, 3, 4);
  float4 u = make_float4(in[0], in[1], in[2], in[3]), v = u, w = u;
  out[0] = (weights.x + 1) * (weights.y + 1) * (weights.z + 1) * (weights.w + 1);
  out[1] = (1 - u.x) * (1 - u.y) * (1 - u.z) * (1 - u.w);
  out[2] = (u.x + 1) * (u.y + 1) * (u.z + 1);
  out[3] = (in[0] + 1) * (in[1] + 1) * (in[2] + 1) * (in[3] + 1);
  out[4] = (v.x + 1) * (v.y + 1);
  v.z = out[4];
  out[5] = (v.z + 1) * (v.w + 1);
  if (n > 4)
    out[6] = (w.x + 1) * (w.y + 1);
  if (m > 2)
    out[7] = (w.z + 1) * (w.w + 1);
  out[8] = in[8] - 1;
  out[9] = in[10] - 1;
  out[10] = in[12] - 1;
  out[11] = in[14] - 1;
}

__global__ void constantsPastANarrowType(float *out, const float *in, int *idx, int n, int m) {
  typedef _Float16 Halves __attribute__((ext_vector_type(4)));
  _Float16 one = in[0];
  Halves v = {one, one, one, one};
  out[0] = v.x + 2049; // [remark safe]
  out[3] = v.y + 3;
  out[6] = v.z + 5;
  out[9] = v.w + 7;
}

__global__ void macroChangesOnTheWay(float *out, const float *in, int *idx, int n, int m) {
#define GAIN 2.0f
  float4 v = make_float4(in[0], in[1], in[2], in[3]);
  float a = v.x; // [remark none]
  float b = v.y;
  float c = v.z;
  float d = v.w;
#undef GAIN
#define GAIN 3.0f
  out[0] = a * GAIN;
  out[2] = b * GAIN;
  out[4] = c * GAIN;
  out[6] = d * GAIN;
}

__device__ constexpr float third() { return 1.0f / 3; }
__global__ void constantIsAProduct(float *out, const float *in, int *idx, int n, int m) {
  float4 v = make_float4(in[0], in[1], in[2], in[3]);
  out[0] = v.x - third() * 3.3f; // [remark assumed]
  out[2] = v.y - third() * 3.3f;
  out[4] = v.z - third() * 3.3f;
  out[6] = v.w - third() * 3.3f;
}
