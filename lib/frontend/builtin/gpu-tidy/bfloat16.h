// Declares the two types that __GPU_TIDY_BF16 and __GPU_TIDY_BF162 name.
#pragma once

#include <gpu-tidy/small_float.h>

__GPU_TIDY_SMALL_FLOAT(__GPU_TIDY_BF16, __GPU_TIDY_BF162)

__GPU_TIDY_BOTH __GPU_TIDY_BF16 __float2bfloat16(float), __float2bfloat16_rn(float);
__GPU_TIDY_BOTH __GPU_TIDY_BF16 __ushort_as_bfloat16(unsigned short);
__GPU_TIDY_BOTH __GPU_TIDY_BF162 __float2bfloat162_rn(float), __float22bfloat162_rn(float2);
__GPU_TIDY_BOTH __GPU_TIDY_BF162 __floats2bfloat162_rn(float, float);
__GPU_TIDY_BOTH __GPU_TIDY_BF162 __bfloat162bfloat162(__GPU_TIDY_BF16);
__GPU_TIDY_BOTH __GPU_TIDY_BF162 __halves2bfloat162(__GPU_TIDY_BF16, __GPU_TIDY_BF16);
__GPU_TIDY_BOTH __GPU_TIDY_BF16 __float2bfloat16_rz(float), __double2bfloat16(double),
    __int2bfloat16_rn(int);
__GPU_TIDY_BOTH __GPU_TIDY_BF16 __low2bfloat16(__GPU_TIDY_BF162), __high2bfloat16(__GPU_TIDY_BF162);
__GPU_TIDY_BOTH __GPU_TIDY_BF162 make_bfloat162(__GPU_TIDY_BF16, __GPU_TIDY_BF16);
__device__ __GPU_TIDY_BF162 __hmax2(__GPU_TIDY_BF162, __GPU_TIDY_BF162),
    __hmin2(__GPU_TIDY_BF162, __GPU_TIDY_BF162);
__GPU_TIDY_BOTH float __bfloat162float(__GPU_TIDY_BF16);
__GPU_TIDY_BOTH float2 __bfloat1622float2(__GPU_TIDY_BF162);
__GPU_TIDY_BOTH unsigned short __bfloat16_as_ushort(__GPU_TIDY_BF16);
