#pragma once

#include <cuda_bf16.h>
#include <gpu-tidy/fp8.h>

enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };
__GPU_TIDY_FP8_STORAGE(__nv)
__GPU_TIDY_FP8(__nv, e4m3)
__GPU_TIDY_FP8(__nv, e5m2)
