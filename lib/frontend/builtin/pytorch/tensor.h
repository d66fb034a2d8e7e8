// PyTorch's host side. It has to parse only well enough for launches to instantiate their kernels,
// so most functions take anything.
#pragma once

#include "accessors.h"
#include "dispatch.h"

#include <gpu-tidy/standard.h>
#include <optional>

namespace c10 {

/// Any argument, a list in braces among them.
struct __Any {
  __Any() {}
  template <class... T> __Any(const T &...) {}
};
#define __GPU_TIDY_ANY ::c10::__Any = {}, ::c10::__Any = {}, ::c10::__Any = {}, ::c10::__Any = {}, ::c10::__Any = {}

using std::make_optional;
using std::nullopt;
using std::optional;
using std::string_view;

template <class T> struct ArrayRef : std::vector<T> {
  using std::vector<T>::vector;
  ArrayRef(const std::vector<T> &);
  std::vector<T> vec() const;
  ArrayRef slice(size_t, size_t = 0) const;
  bool equals(ArrayRef) const;
};
typedef ArrayRef<int64_t> IntArrayRef, IntList;
typedef int8_t DeviceIndex;

enum class DeviceType : int8_t { CPU, CUDA, HIP };
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA, kHIP = DeviceType::HIP;
enum class MemoryFormat : int8_t { Contiguous, Preserve, ChannelsLast, ChannelsLast3d };

struct Device {
  Device(DeviceType, DeviceIndex = -1);
  Device(const std::string &);
  DeviceType type() const;
  DeviceIndex index() const;
  bool is_cuda() const, is_cpu() const, operator==(Device) const, operator!=(Device) const;
};
struct DeviceGuard : __Any {
  using __Any::__Any;
};
typedef DeviceGuard OptionalDeviceGuard, NoGradGuard;

struct Scalar : __Any {
  using __Any::__Any;
  template <class T> T to() const;
  double toDouble() const;
  float toFloat() const;
  int64_t toLong() const;
};

/// What `dtype()` and `type()` give.
struct __Type {
  operator ScalarType() const;
  ScalarType toScalarType() const, scalarType() const;
  bool is_cuda() const;
  size_t itemsize() const;
};
size_t elementSize(ScalarType);
const char *toString(ScalarType);

struct TensorOptions : __Any {
  using __Any::__Any;
  TensorOptions dtype(__Any) const, device(__Any, int = 0) const, requires_grad(bool) const,
      memory_format(__Any) const, pinned_memory(bool) const, layout(__Any) const;
};
TensorOptions dtype(__Any), device(__Any);

namespace cuda {
struct CUDAStream {
  operator cudaStream_t() const;
  cudaStream_t stream() const;
  void synchronize() const;
};
CUDAStream getCurrentCUDAStream(int = -1), getDefaultCUDAStream(int = -1),
    getCurrentHIPStream(int = -1), getCurrentHIPStreamMasqueradingAsCUDA(int = -1);
typedef DeviceGuard CUDAGuard, OptionalCUDAGuard, CUDAStreamGuard, HIPGuard, OptionalHIPGuard,
    HIPGuardMasqueradingAsCUDA, OptionalHIPGuardMasqueradingAsCUDA;
DeviceIndex current_device(), device_count();
void set_device(DeviceIndex), device_synchronize();
} // namespace cuda
namespace hip = cuda;

} // namespace c10

namespace at {

using namespace c10;

struct Tensor {
  template <class T = void> T *data_ptr() const;
  template <class T = void> T *mutable_data_ptr() const;
  template <class T = void> const T *const_data_ptr() const;
  template <class T> T *data() const;
  template <class T = Scalar> T item() const;
  template <class T, size_t N> TensorAccessor<T, N> accessor() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
            class Index = int64_t>
  PackedTensorAccessor<T, N, Traits, Index> packed_accessor() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
            class Index = int64_t>
  PackedTensorAccessor<T, N, Traits, Index> generic_packed_accessor() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor32<T, N, Traits> packed_accessor32() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor64<T, N, Traits> packed_accessor64() const;

  int64_t size(int64_t) const, stride(int64_t) const, numel() const, dim() const,
      ndimension() const, element_size() const, itemsize() const, nbytes() const,
      get_device() const, storage_offset() const;
  IntArrayRef sizes() const, strides() const;
  ScalarType scalar_type() const;
  __Type dtype() const, type() const;
  Device device() const;
  TensorOptions options() const;
  MemoryFormat suggest_memory_format() const;
  bool defined() const, is_cuda() const, is_cpu() const, is_contiguous(__Any = {}) const,
      is_floating_point() const, requires_grad() const;

  Tensor operator[](__Any) const;
#define __GPU_TIDY_MAKES(name) Tensor name(__GPU_TIDY_ANY) const;
  __GPU_TIDY_MAKES(contiguous)
  __GPU_TIDY_MAKES(clone)
  __GPU_TIDY_MAKES(detach)
  __GPU_TIDY_MAKES(to)
  __GPU_TIDY_MAKES(toType)
  __GPU_TIDY_MAKES(type_as)
  __GPU_TIDY_MAKES(cpu)
  __GPU_TIDY_MAKES(cuda)
  __GPU_TIDY_MAKES(view)
  __GPU_TIDY_MAKES(view_as)
  __GPU_TIDY_MAKES(reshape)
  __GPU_TIDY_MAKES(flatten)
  __GPU_TIDY_MAKES(squeeze)
  __GPU_TIDY_MAKES(unsqueeze)
  __GPU_TIDY_MAKES(transpose)
  __GPU_TIDY_MAKES(t)
  __GPU_TIDY_MAKES(permute)
  __GPU_TIDY_MAKES(expand)
  __GPU_TIDY_MAKES(expand_as)
  __GPU_TIDY_MAKES(repeat)
  __GPU_TIDY_MAKES(select)
  __GPU_TIDY_MAKES(slice)
  __GPU_TIDY_MAKES(narrow)
  __GPU_TIDY_MAKES(index)
  __GPU_TIDY_MAKES(index_select)
  __GPU_TIDY_MAKES(masked_select)
  __GPU_TIDY_MAKES(nonzero)
  __GPU_TIDY_MAKES(sum)
  __GPU_TIDY_MAKES(mean)
  __GPU_TIDY_MAKES(cumsum)
  __GPU_TIDY_MAKES(max)
  __GPU_TIDY_MAKES(min)
  __GPU_TIDY_MAKES(abs)
  __GPU_TIDY_MAKES(add)
  __GPU_TIDY_MAKES(mul)
  __GPU_TIDY_MAKES(div)
  __GPU_TIDY_MAKES(zero_)
  __GPU_TIDY_MAKES(fill_)
  __GPU_TIDY_MAKES(copy_)
  __GPU_TIDY_MAKES(resize_)
  __GPU_TIDY_MAKES(add_)
  __GPU_TIDY_MAKES(mul_)
  __GPU_TIDY_MAKES(div_)
  __GPU_TIDY_MAKES(addmm_)
  __GPU_TIDY_MAKES(new_empty)
  __GPU_TIDY_MAKES(new_zeros)
  __GPU_TIDY_MAKES(new_ones)
  __GPU_TIDY_MAKES(new_full)
  std::tuple<Tensor, Tensor> sort(__GPU_TIDY_ANY) const;
};
typedef ArrayRef<Tensor> TensorList;
optional<Device> device_of(__Any);

#undef __GPU_TIDY_MAKES
#define __GPU_TIDY_MAKES(name) Tensor name(__GPU_TIDY_ANY);
__GPU_TIDY_MAKES(empty)
__GPU_TIDY_MAKES(zeros)
__GPU_TIDY_MAKES(ones)
__GPU_TIDY_MAKES(full)
__GPU_TIDY_MAKES(arange)
__GPU_TIDY_MAKES(rand)
__GPU_TIDY_MAKES(randn)
__GPU_TIDY_MAKES(empty_like)
__GPU_TIDY_MAKES(zeros_like)
__GPU_TIDY_MAKES(ones_like)
__GPU_TIDY_MAKES(full_like)
__GPU_TIDY_MAKES(empty_strided)
__GPU_TIDY_MAKES(from_blob)
__GPU_TIDY_MAKES(tensor)
__GPU_TIDY_MAKES(cat)
__GPU_TIDY_MAKES(stack)
__GPU_TIDY_MAKES(sum)
__GPU_TIDY_MAKES(cumsum)
__GPU_TIDY_MAKES(matmul)
__GPU_TIDY_MAKES(mm)
__GPU_TIDY_MAKES(bmm)
__GPU_TIDY_MAKES(addmm)
__GPU_TIDY_MAKES(reshape)

struct PhiloxCudaState {
  union Payload {
    uint64_t val;
    int64_t *ptr;
  } seed_, offset_;
  uint32_t offset_intragraph_;
  bool captured_;
};

struct TensorArg : __Any {
  using __Any::__Any;
};
typedef const char *CheckedFrom;
void checkAllSameGPU(__GPU_TIDY_ANY), checkAllSameType(__GPU_TIDY_ANY),
    checkAllContiguous(__GPU_TIDY_ANY);

template <class T> struct __Wider {
  typedef typename std::conditional<std::is_class<T>::value && sizeof(T) <= 2, float, T>::type type;
};
template <class T> using opmath_type = typename __Wider<T>::type;
template <class T, bool IsOnDevice>
using acc_type =
    typename std::conditional<std::is_integral<T>::value, int64_t, opmath_type<T>>::type;
template <class T> C10_HOST_DEVICE T ceil_div(T a, T b) { return (a + b - 1) / b; }

namespace cuda {
using namespace c10::cuda;
cudaDeviceProp *getCurrentDeviceProperties(), *getDeviceProperties(int);
int warp_size();
namespace philox {
C10_HOST_DEVICE std::tuple<uint64_t, uint64_t> unpack(PhiloxCudaState);
}
template <class T> C10_HOST_DEVICE T ATenCeilDiv(T a, T b) { return (a + b - 1) / b; }
} // namespace cuda
namespace hip = cuda;

} // namespace at

namespace torch {
using namespace at;
typedef ScalarType Dtype;
} // namespace torch

template <class T, class U> __device__ T gpuAtomicAdd(T *place, U amount) {
  return atomicAdd(place, T(amount));
}
template <class T, class U> __device__ void gpuAtomicAddNoReturn(T *place, U amount) {
  atomicAdd(place, T(amount));
}
__device__ c10::Half atomicAdd(c10::Half *, c10::Half);
__device__ c10::BFloat16 atomicAdd(c10::BFloat16 *, c10::BFloat16);

// A check's message is left out, as it launches nothing.
#define TORCH_CHECK(holds, ...) ((holds) ? void() : __builtin_trap())
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define TORCH_CHECK_VALUE TORCH_CHECK
#define AT_ASSERT TORCH_CHECK
#define AT_ASSERTM TORCH_CHECK
#define TORCH_CHECK_EQ(a, b) TORCH_CHECK((a) == (b))
#define AT_ERROR(...) __builtin_trap()
#define TORCH_WARN(...) void()
#define TORCH_WARN_ONCE(...) void()
#define C10_CUDA_CHECK(...) static_cast<void>(__VA_ARGS__)
#define C10_HIP_CHECK C10_CUDA_CHECK
#define AT_CUDA_CHECK C10_CUDA_CHECK
#define THCudaCheck C10_CUDA_CHECK
#define C10_CUDA_KERNEL_LAUNCH_CHECK() void()
#define C10_HIP_KERNEL_LAUNCH_CHECK() void()
#define CUDA_KERNEL_ASSERT(holds) assert(holds)
#define C10_LAUNCH_BOUNDS_1(threads) __launch_bounds__(threads)
#define C10_LAUNCH_BOUNDS_2(threads, blocks) __launch_bounds__(threads, blocks)
#define C10_WARP_SIZE warpSize
#define C10_LIKELY(holds) (holds)
#define C10_UNLIKELY(holds) (holds)
#define TORCH_API

// Bindings launch nothing. Their bodies become templates that are never used.
#define __GPU_TIDY_PASTE(a, b) a##b
#define __GPU_TIDY_BINDING(line, module) template <class Module> static void __GPU_TIDY_PASTE(__binding, line)(Module &module)
#define PYBIND11_MODULE(name, module) __GPU_TIDY_BINDING(__LINE__, module)
#define TORCH_LIBRARY PYBIND11_MODULE
#define TORCH_LIBRARY_FRAGMENT PYBIND11_MODULE
#define TORCH_LIBRARY_IMPL(name, key, module) PYBIND11_MODULE(name, module)
#define TORCH_SELECTIVE_NAME(name) name
#define TORCH_SELECTIVE_SCHEMA(schema) schema
#define TORCH_FN(function) function
