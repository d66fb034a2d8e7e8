#pragma once

#include <gpu-tidy/small_float.h>

__GPU_TIDY_SMALL_FLOAT(hip_bfloat16, __gpu_tidy_bfloat162)
