#pragma once

#include <cuda_fp16.h>

#ifdef __HIP__
#include <hip/hip_bf16.h>
typedef __hip_bfloat16 __nv_bfloat16;
typedef __hip_bfloat162 __nv_bfloat162;
#else
#define __GPU_TIDY_BF16 __nv_bfloat16
#define __GPU_TIDY_BF162 __nv_bfloat162
#include <gpu-tidy/bfloat16.h>
#endif

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
