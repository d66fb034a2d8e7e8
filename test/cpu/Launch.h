// Runs a kernel's grid, and lives on when it faults or does not end.
#pragma once

#include <Block.h>
#include <Memory.h>

#include <initializer_list>
#include <signal.h>
#include <sys/time.h>

namespace cpu {

using Kernel = void (*)(float *, const float *, int *, int, int);

struct Launch {
  Coordinates block;
  float *out;
  const float *in;
  int n;
  int m;
};

/// One timer ticks all along, since setting it for each launch would cost more than the launch.
constexpr int MillisecondsPerTick = 10;

inline jmp_buf onFault;
/// Zero between launches.
inline volatile sig_atomic_t ticksLeft = 0;

inline void stopOnSignal(int signal) {
  if (ticksLeft == 0) {
    if (signal != SIGVTALRM)
      abort();
    return;
  }
  ticksLeft = signal == SIGVTALRM ? ticksLeft - 1 : 0;
  if (ticksLeft == 0)
    _longjmp(onFault, 1);
}

inline void watchForFaults() {
  static char stack[1 << 16];
  stack_t alternate{.ss_sp = stack, .ss_size = sizeof stack};
  sigaltstack(&alternate, nullptr);
  struct sigaction action{};
  action.sa_handler = stopOnSignal;
  // No signal is blocked in the handler, so there is no mask to restore after the jump.
  action.sa_flags = SA_NODEFER | SA_ONSTACK | SA_RESTART;
  for (int signal : {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGFPE, SIGVTALRM})
    sigaction(signal, &action, nullptr);
  timeval tick{0, MillisecondsPerTick * 1000L};
  itimerval timer{tick, tick};
  setitimer(ITIMER_VIRTUAL, &timer, nullptr);
}

/// False when the kernel faults, or takes more of the CPU's time than this.
inline bool survives(Kernel kernel, const Launch &launch, int milliseconds) {
  static Kernel running;
  static Launch with;
  running = kernel;
  with = launch;
  blockDim = launch.block;
  resetGlobalMemory();
  if (_setjmp(onFault) != 0)
    return false;
  ticksLeft = milliseconds / MillisecondsPerTick;
  for (blockIdx.x = 0; blockIdx.x < gridDim.x; ++blockIdx.x) {
    resetSharedMemory();
    Block::run([] { running(with.out, with.in, Indices, with.n, with.m); });
  }
  ticksLeft = 0;
  return true;
}

} // namespace cpu
