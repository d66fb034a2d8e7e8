#pragma once

#ifdef __HIP__
#include <hip/hip_fp16.h>
#else
#include <gpu-tidy/half.h>
#endif
