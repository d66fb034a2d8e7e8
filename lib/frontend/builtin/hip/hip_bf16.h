#pragma once

#include <hip/hip_fp16.h>

#define __GPU_TIDY_BF16 __hip_bfloat16
#define __GPU_TIDY_BF162 __hip_bfloat162
#include <gpu-tidy/bfloat16.h>
