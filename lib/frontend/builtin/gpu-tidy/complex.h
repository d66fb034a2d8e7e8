// Complex numbers, with the prefix that __GPU_TIDY_COMPLEX adds.
#pragma once

typedef float2 __GPU_TIDY_COMPLEX(FloatComplex), __GPU_TIDY_COMPLEX(Complex);
typedef double2 __GPU_TIDY_COMPLEX(DoubleComplex);

#define __GPU_TIDY_COMPLEX_MATH(T, suffix)                                                         \
  __host__ __device__ T __GPU_TIDY_COMPLEX(Creal##suffix)(T##2),                                   \
      __GPU_TIDY_COMPLEX(Cimag##suffix)(T##2), __GPU_TIDY_COMPLEX(Cabs##suffix)(T##2);             \
  __host__ __device__ T##2 __GPU_TIDY_COMPLEX(Cadd##suffix)(T##2, T##2),                           \
      __GPU_TIDY_COMPLEX(Csub##suffix)(T##2, T##2), __GPU_TIDY_COMPLEX(Cmul##suffix)(T##2, T##2),  \
      __GPU_TIDY_COMPLEX(Cdiv##suffix)(T##2, T##2), __GPU_TIDY_COMPLEX(Conj##suffix)(T##2);
__GPU_TIDY_COMPLEX_MATH(float, f)
__GPU_TIDY_COMPLEX_MATH(double, )
