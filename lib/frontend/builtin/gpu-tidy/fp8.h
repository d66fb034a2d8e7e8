// Floats of eight bits, alone and packed, for a vendor's prefix.
#pragma once

#define __GPU_TIDY_FP8_STORAGE(p)                                                                  \
  typedef unsigned char p##_fp8_storage_t;                                                         \
  typedef unsigned short p##_fp8x2_storage_t;                                                      \
  typedef unsigned p##_fp8x4_storage_t;                                                            \
  __GPU_TIDY_TO_FP8(p, float_to_fp8, fp8)                                                          \
  __GPU_TIDY_TO_FP8(p, double_to_fp8, fp8)                                                         \
  __GPU_TIDY_TO_FP8(p, halfraw_to_fp8, fp8)                                                        \
  __GPU_TIDY_TO_FP8(p, bfloat16raw_to_fp8, fp8)                                                    \
  __GPU_TIDY_TO_FP8(p, float2_to_fp8x2, fp8x2)                                                     \
  __GPU_TIDY_TO_FP8(p, halfraw2_to_fp8x2, fp8x2)                                                   \
  __GPU_TIDY_TO_FP8(p, bfloat16raw2_to_fp8x2, fp8x2)                                               \
  __host__ __device__ __half_raw p##_cvt_fp8_to_halfraw(unsigned char, p##_fp8_interpretation_t);  \
  __host__ __device__ __half2_raw p##_cvt_fp8x2_to_halfraw2(unsigned short,                        \
                                                            p##_fp8_interpretation_t);
#define __GPU_TIDY_TO_FP8(p, name, storage)                                                        \
  template <class T>                                                                               \
  __host__ __device__ p##_##storage##_storage_t p##_cvt_##name(T, p##_saturation_t,                \
                                                               p##_fp8_interpretation_t);

#define __GPU_TIDY_PACKED_FP8(Name, Storage)                                                       \
  struct Name {                                                                                    \
    Storage __x;                                                                                   \
    Name() = default;                                                                              \
    template <class... T> __host__ __device__ explicit Name(T...);                                 \
    template <class T> __host__ __device__ explicit operator T() const;                            \
  };
#define __GPU_TIDY_FP8(p, format)                                                                  \
  __GPU_TIDY_PACKED_FP8(p##_fp8_##format, unsigned char)                                           \
  __GPU_TIDY_PACKED_FP8(p##_fp8x2_##format, unsigned short)                                        \
  __GPU_TIDY_PACKED_FP8(p##_fp8x4_##format, unsigned)
