#pragma once

#include <gpu-tidy/small_float.h>

__GPU_TIDY_SMALL_FLOAT(__half, __half2)
typedef __half half;
typedef __half2 half2;
struct __half_raw {
  unsigned short x;
  __GPU_TIDY_BOTH operator __half() const;
};
struct __half2_raw {
  unsigned short x, y;
  __GPU_TIDY_BOTH operator __half2() const;
};

__GPU_TIDY_BOTH half __float2half(float), __float2half_rn(float), __float2half_rz(float);
__GPU_TIDY_BOTH half __double2half(double), __int2half_rn(int), __uint2half_rn(unsigned);
__GPU_TIDY_BOTH half __ushort_as_half(unsigned short), __short_as_half(short);
__GPU_TIDY_BOTH half __low2half(half2), __high2half(half2), __ushort2half_rn(unsigned short);
__GPU_TIDY_BOTH half2 __float2half2_rn(float), __floats2half2_rn(float, float);
__GPU_TIDY_BOTH half2 __float22half2_rn(float2), __half2half2(half), __halves2half2(half, half);
__GPU_TIDY_BOTH half2 make_half2(half, half), __low2half2(half2), __high2half2(half2);
__GPU_TIDY_BOTH half2 __lows2half2(half2, half2), __highs2half2(half2, half2);
__GPU_TIDY_BOTH float __half2float(half);
__GPU_TIDY_BOTH float2 __half22float2(half2);
__GPU_TIDY_BOTH int __half2int_rn(half), __half2int_rz(half);
__GPU_TIDY_BOTH short __half_as_short(half);
__GPU_TIDY_BOTH unsigned short __half_as_ushort(half);
#ifndef __HIP__
__device__ half2 __hmax2(half2, half2), __hmin2(half2, half2);
__device__ unsigned __hgt2_mask(half2, half2);
#endif
