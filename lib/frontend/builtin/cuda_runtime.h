#pragma once

#ifdef __HIP__
#include <gpu-tidy/hipify.h>
#else
#include <gpu-tidy/cuda.h>
#endif
