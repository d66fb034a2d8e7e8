#pragma once

#include <hip/hip_bf16.h>
#include <gpu-tidy/fp8.h>

enum __hip_saturation_t { __HIP_NOSAT, __HIP_SATFINITE };
enum __hip_fp8_interpretation_t { __HIP_E4M3, __HIP_E5M2, __HIP_E4M3_FNUZ, __HIP_E5M2_FNUZ };
__GPU_TIDY_FP8_STORAGE(__hip)
__GPU_TIDY_FP8(__hip, e4m3)
__GPU_TIDY_FP8(__hip, e5m2)
__GPU_TIDY_FP8(__hip, e4m3_fnuz)
__GPU_TIDY_FP8(__hip, e5m2_fnuz)
