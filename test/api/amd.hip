// Uses of the device API that only HIP has.
#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

__global__ void types() {
  static_assert(sizeof(__ballot(1)) == 8);
  static_assert(__HIP_ARCH_HAS_WARP_SHUFFLE__ && __HIP_ARCH_HAS_DOUBLES__);
}

__global__ void lanes(int *p) {
  p[hipThreadIdx_x] = __shfl_xor(p[0], 1) + __lane_id() + __popcll(__ballot(p[1])) + __all(p[1]);
}

__global__ void vectors(float4 *v, hip_bfloat16 *b) {
  HIP_DYNAMIC_SHARED(float, scratch)
  v[0] += v[1] * 2.0f - v[2];
  b[0] = hip_bfloat16(scratch[0] + float(b[1]));
}

texture<float, 1, hipReadModeElementType> table;
__global__ void textures(float *f, hipTextureObject_t object) {
  f[0] = tex1Dfetch(table, 1) + tex2D<float>(object, 0, 0);
}
