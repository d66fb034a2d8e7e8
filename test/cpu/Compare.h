// Runs two versions of a kernel on the same inputs, and compares every bit that they leave.
#pragma once

#include <hip/hip_runtime.h>

#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <sys/mman.h>
#include <sys/time.h>
#include <ucontext.h>

namespace cpu {

using Kernel = void (*)(float *, const float *, int *, int, int);

constexpr unsigned Elements = 4096;
constexpr size_t Bytes = Elements * sizeof(float);
constexpr unsigned Threads = 4;

/// With a megabyte of forbidden memory on either side.
template <class T> T *guardedBuffer() {
  constexpr size_t Guard = 1 << 20;
  auto *start = static_cast<char *>(
      mmap(nullptr, Bytes + (2 * Guard), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(start + Guard, Bytes, PROT_READ | PROT_WRITE);
  return reinterpret_cast<T *>(start + Guard);
}

inline float *const First = guardedBuffer<float>();
inline float *const Second = guardedBuffer<float>();
inline int *const Indices = guardedBuffer<int>();

struct Launch {
  Kernel kernel;
  float *out;
  const float *in;
  int n;
  int m;
};

/// The threads of a block are coroutines that take turns from barrier to barrier.
struct Block {
  static inline Launch launch;
  static inline ucontext_t scheduler, threads[Threads];
  static inline bool isDone[Threads];
  static inline char stacks[Threads][1 << 17];

  static void runThread() {
    launch.kernel(launch.out, launch.in, Indices, launch.n, launch.m);
    isDone[threadIdx.x] = true;
  }

  static void run() {
    waitAtBarrier = [] { swapcontext(&threads[threadIdx.x], &scheduler); };
    for (unsigned thread = 0; thread < Threads; ++thread) {
      getcontext(&threads[thread]);
      threads[thread].uc_stack = {stacks[thread], 0, sizeof stacks[thread]};
      threads[thread].uc_link = &scheduler;
      makecontext(&threads[thread], runThread, 0);
      isDone[thread] = false;
    }
    while (memchr(isDone, 0, Threads))
      for (threadIdx.x = 0; threadIdx.x < Threads; ++threadIdx.x)
        if (!isDone[threadIdx.x])
          swapcontext(&scheduler, &threads[threadIdx.x]);
  }
};

inline sigjmp_buf onFault;

/// False when the kernel faults or does not end.
inline bool survives(const Launch &launch) {
  for (unsigned at = 0; at < Elements; ++at) {
    unsigned bits = (at + 1) * 2654435761U >> 12;
    First[at] = 0.4F + (static_cast<float>(bits % 1009) / 811.0F);
    Second[at] = 0.4F + (static_cast<float>(bits % 1013) / 797.0F);
    Indices[at] = static_cast<int>(bits % 16);
  }
  for (int signal : {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGFPE, SIGVTALRM})
    std::signal(signal, [](int) { siglongjmp(onFault, 1); });
  itimerval limit{{0, 0}, {2, 0}};
  setitimer(ITIMER_VIRTUAL, &limit, nullptr);
  if (sigsetjmp(onFault, 1) != 0)
    return false;
  Block::launch = launch;
  for (blockIdx.x = 0; blockIdx.x < gridDim.x; ++blockIdx.x)
    Block::run();
  return true;
}

struct Snapshot {
  unsigned words[3][Elements];

  void take() {
    memcpy(words[0], First, Bytes);
    memcpy(words[1], Second, Bytes);
    memcpy(words[2], Indices, Bytes);
    // Which of two NaN operands an operation passes on is the compiler's choice.
    for (unsigned at = 0; at < Elements; ++at) {
      words[0][at] = isnan(First[at]) ? ~0U : words[0][at];
      words[1][at] = isnan(Second[at]) ? ~0U : words[1][at];
    }
  }
};

/// Prints the first scenario that the original survives and in which the rewrite differs.
inline void compare(const char *name, Kernel before, Kernel after, bool mayOverlap,
                    bool mayBeUnaligned) {
  struct Layout {
    const char *name;
    float *out;
    float *in;
    bool applies;
  };
  static Snapshot expected;
  static Snapshot actual;
  bool hasSurvived = false;
  for (Layout layout : {Layout{"apart", First, Second, true},
                        {"null in", First, nullptr, true},
                        {"null out", nullptr, Second, true},
                        {"unaligned", First + 1, Second + 3, mayBeUnaligned},
                        {"same", First, First, mayOverlap},
                        {"out ahead", First + 1, First, mayOverlap},
                        {"in ahead", First, First + 2, mayOverlap}})
    for (int n : {-3, 0, 1, 4, 7, 16})
      for (int m : {0, 2, 5}) {
        if (!layout.applies || !survives({before, layout.out, layout.in, n, m}))
          continue;
        hasSurvived = true;
        expected.take();
        bool faults = !survives({after, layout.out, layout.in, n, m});
        actual.take();
        if (faults || memcmp(&expected, &actual, sizeof actual) != 0) {
          printf("%s %s with pointers %s, n = %d, m = %d\n", name, faults ? "faults" : "differs",
                 layout.name, n, m);
          return;
        }
      }
  if (!hasSurvived)
    printf("%s never survives\n", name);
}

} // namespace cpu
