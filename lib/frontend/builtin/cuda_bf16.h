#pragma once

#include <cuda_fp16.h>

#define __GPU_TIDY_BF16 __nv_bfloat16
#define __GPU_TIDY_BF162 __nv_bfloat162
#include <gpu-tidy/bfloat16.h>

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
