#pragma once

#define __GPU_TIDY_COMPLEX(name) hip##name
#include <gpu-tidy/complex.h>

__host__ __device__ float2 make_hipFloatComplex(float, float), make_hipComplex(float, float);
__host__ __device__ double2 make_hipDoubleComplex(double, double);
