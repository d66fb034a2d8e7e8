// Tensors as kernels take them: a pointer, sizes and strides.
#pragma once

#include "scalars.h"

namespace at {

template <class T> struct DefaultPtrTraits {
  typedef T *PtrType;
};
template <class T> struct RestrictPtrTraits {
  typedef T *__restrict__ PtrType;
};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
struct TensorAccessor;

/// One step down: a slice, or at last an element.
template <class T, size_t N, template <class> class Traits, class Index> struct __Slice {
  typedef TensorAccessor<T, N - 1, Traits, Index> type;
  static C10_HOST_DEVICE type at(T *start, const Index *sizes, const Index *strides) {
    return type(start, sizes + 1, strides + 1);
  }
};
template <class T, template <class> class Traits, class Index> struct __Slice<T, 1, Traits, Index> {
  typedef T &type;
  static C10_HOST_DEVICE T &at(T *start, const Index *, const Index *) { return *start; }
};

#define __GPU_TIDY_ACCESSOR                                                                        \
  C10_HOST_DEVICE Index size(Index axis) const { return sizes_[axis]; }                            \
  C10_HOST_DEVICE Index stride(Index axis) const { return strides_[axis]; }                        \
  C10_HOST_DEVICE T *data() const { return data_; }                                                \
  C10_HOST_DEVICE typename __Slice<T, N, Traits, Index>::type operator[](Index at) const {         \
    return __Slice<T, N, Traits, Index>::at(data_ + strides_[0] * at, sizes_, strides_);           \
  }                                                                                                \
  typename Traits<T>::PtrType data_;

template <class T, size_t N, template <class> class Traits, class Index> struct TensorAccessor {
  C10_HOST_DEVICE TensorAccessor(T *data, const Index *sizes, const Index *strides)
      : data_(data), sizes_(sizes), strides_(strides) {}
  __GPU_TIDY_ACCESSOR
  const Index *sizes_, *strides_;
};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
struct GenericPackedTensorAccessor {
  template <class Given> GenericPackedTensorAccessor(T *, const Given *, const Given *);
  GenericPackedTensorAccessor transpose(Index, Index) const;
  __GPU_TIDY_ACCESSOR
  Index sizes_[N], strides_[N];
};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
using PackedTensorAccessor = GenericPackedTensorAccessor<T, N, Traits, Index>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor32 = GenericPackedTensorAccessor<T, N, Traits, int32_t>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor64 = GenericPackedTensorAccessor<T, N, Traits, int64_t>;

} // namespace at
