#pragma once

#define __GPU_TIDY_COMPLEX(name) cu##name
#include <gpu-tidy/complex.h>

__host__ __device__ float2 make_cuFloatComplex(float, float), make_cuComplex(float, float);
__host__ __device__ double2 make_cuDoubleComplex(double, double);
