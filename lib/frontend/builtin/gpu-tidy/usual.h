// What a missing header probably included.
#pragma once

#include <gpu-tidy/standard.h>
#ifdef __HIP__
#include <hip/hip_bf16.h>
#include <hip/hip_bfloat16.h>
#else
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif
