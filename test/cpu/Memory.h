// The memory that kernels work on, and how it is put back between runs.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// The linker defines these for each section that exists.
#define CPU_SECTION(name) extern "C" __attribute__((weak)) char __start_##name[], __stop_##name[]
CPU_SECTION(cpu_shared);
CPU_SECTION(cpu_data);
CPU_SECTION(cpu_bss);

namespace cpu {

constexpr unsigned Elements = 4096;
constexpr size_t Bytes = Elements * sizeof(float);

/// With forbidden memory on either side, as far as an index of 32 bits reaches.
template <class T> T *guardedBuffer() {
  constexpr size_t Guard = size_t{1} << 36;
  void *start = mmap(nullptr, Bytes + (2 * Guard), PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) {
    perror("cannot reserve addresses for a buffer");
    exit(1);
  }
  void *buffer = static_cast<char *>(start) + Guard;
  mprotect(buffer, Bytes, PROT_READ | PROT_WRITE);
  return static_cast<T *>(buffer);
}

inline float *const First = guardedBuffer<float>();
inline float *const Second = guardedBuffer<float>();
inline int *const Indices = guardedBuffer<int>();

/// A `reinterpret_cast` that is about to be read through. The sanitizer does not check the
/// alignment of a record that is copied into a new variable.
template <class Pointer, class From> Pointer castForReading(From from) {
  auto pointer = reinterpret_cast<Pointer>(from);
  if (!__builtin_is_aligned(reinterpret_cast<size_t>(pointer), alignof(decltype(*pointer))))
    __builtin_trap();
  return pointer;
}

/// Which of two NaN operands an operation passes on is the compiler's choice, so all NaNs match.
inline bool haveSameBits(const float *a, const float *b) {
  if (memcmp(a, b, Bytes) == 0)
    return true;
  for (unsigned at = 0; at < Elements; ++at)
    if (memcmp(a + at, b + at, sizeof *a) != 0 &&
        !(__builtin_isnan(a[at]) && __builtin_isnan(b[at])))
      return false;
  return true;
}

struct Snapshot {
  float first[Elements];
  float second[Elements];
  int indices[Elements];

  void take() {
    memcpy(first, First, Bytes);
    memcpy(second, Second, Bytes);
    memcpy(indices, Indices, Bytes);
  }
  void restore() const {
    memcpy(First, first, Bytes);
    memcpy(Second, second, Bytes);
    memcpy(Indices, indices, Bytes);
  }
  bool matchesMemory() const {
    return haveSameBits(first, First) && haveSameBits(second, Second) &&
           memcmp(indices, Indices, Bytes) == 0;
  }
};

inline Snapshot makeInputs() {
  Snapshot inputs;
  for (unsigned at = 0; at < Elements; ++at) {
    unsigned bits = (at + 1) * 2654435761U >> 12;
    inputs.first[at] = 0.4F + (static_cast<float>(bits % 1009) / 811.0F);
    inputs.second[at] = 0.4F + (static_cast<float>(bits % 1013) / 797.0F);
    inputs.indices[at] = static_cast<int>(bits % 16);
  }
  return inputs;
}

/// Puts back the buffers, the kernels' own global and static variables, and the state of `rand`.
inline void resetGlobalMemory() {
  static const Snapshot inputs = makeInputs();
  static const size_t dataSize = __stop_cpu_data - __start_cpu_data;
  static const void *const data = memcpy(malloc(dataSize + 1), __start_cpu_data, dataSize);
  inputs.restore();
  memcpy(__start_cpu_data, data, dataSize);
  memset(__start_cpu_bss, 0, __stop_cpu_bss - __start_cpu_bss);
  srand(1);
}

/// Not to zero, so that a lost `= 0` shows. As a float, this is about 0.75.
inline void resetSharedMemory() {
  memset(__start_cpu_shared, 0x3f, __stop_cpu_shared - __start_cpu_shared);
}

} // namespace cpu
