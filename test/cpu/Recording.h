// Shared arrays that write down every access, and the flaws that such a record shows.
#pragma once

#include <hip/hip_runtime.h>

#include <map>
#include <tuple>
#include <vector>

namespace recording {

struct Access {
  unsigned thread;
  int line;
  bool writes;
};

/// By array, index and the number of barriers passed.
inline std::map<std::tuple<char, long, unsigned>, std::vector<Access>> accesses;
inline unsigned barriers[cpu::MostThreads];

inline unsigned threadNumber() { return (threadIdx.y * blockDim.x) + threadIdx.x; }

inline void barrier() {
  ++barriers[threadNumber()];
  cpu::Block::barrier(false);
}

struct Index {
  // NOLINTNEXTLINE(google-explicit-constructor)
  Index(long value, int line = __builtin_LINE()) : value(value), line(line) {}
  long value;
  int line;
};

/// It holds no value, since no index or guard of the kernels depends on one.
struct Element {
  void note(bool writes) const {
    accesses[{array, index.value, barriers[threadNumber()]}].push_back(
        {threadNumber(), index.line, writes});
  }
  // NOLINTNEXTLINE(google-explicit-constructor)
  operator int() const { return note(false), 0; }
  // NOLINTNEXTLINE(misc-unconventional-assign-operator)
  void operator=(int /*value*/) const { note(true); }
  void operator+=(int /*value*/) const { note(true); }

  char array;
  Index index;
};

struct Array {
  Element operator[](Index index) const { return {name, index}; }
  char name;
};

inline void run(void (*kernel)(int), unsigned width, unsigned height, int count) {
  static void (*running)(int);
  static int argument;
  running = kernel;
  argument = count;
  accesses.clear();
  for (unsigned &passed : barriers)
    passed = 0;
  blockDim = {width, height, 1};
  cpu::Block::run([] { running(argument); });
}

inline bool conflict(const Access &a, const Access &b) {
  return a.thread != b.thread && (a.writes || b.writes);
}

inline bool hasRace() {
  for (const auto &[place, made] : accesses)
    for (const Access &a : made)
      for (const Access &b : made)
        if (conflict(a, b))
          return true;
  return false;
}

inline bool hasOverrun(long elements) {
  for (const auto &[place, made] : accesses)
    if (std::get<1>(place) < 0 || std::get<1>(place) >= elements)
      return true;
  return false;
}

/// Both accesses were made with no barrier between. They may be the same one.
inline bool shows(char array, long index, Access one, Access other) {
  auto has = [](const std::vector<Access> &made, const Access &wanted) {
    for (const Access &it : made)
      if (it.thread == wanted.thread && it.line == wanted.line && it.writes == wanted.writes)
        return true;
    return false;
  };
  for (const auto &[place, made] : accesses)
    if (std::get<0>(place) == array && std::get<1>(place) == index && has(made, one) &&
        has(made, other))
      return true;
  return false;
}

} // namespace recording
