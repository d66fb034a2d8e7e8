// Runs the threads of a block as coroutines, which take turns at barriers and cross-lane steps.
#pragma once

#include <setjmp.h>
#include <stdint.h>
#include <ucontext.h>

struct Coordinates {
  unsigned x = 0, y = 0, z = 0;
};
inline Coordinates threadIdx, blockIdx, blockDim{4, 1, 1}, gridDim{2, 1, 1};

namespace cpu {

constexpr unsigned WaveSize = 64;
constexpr unsigned MostThreads = 128;

/// What the lanes of a wave brought to their last cross-lane step.
struct Exchange {
  uint64_t lanes;
  uint64_t values[WaveSize];
};

/// Switches with `_longjmp`, since `swapcontext` makes a system call each time.
class Block {
public:
  /// Runs `function` in each thread of `blockDim`. A signal handler may jump out of it.
  static void run(void (*function)()) {
    body = function;
    unsigned size = blockDim.x * blockDim.y * blockDim.z;
    for (; created < size; ++created)
      create(created);
    for (unsigned thread = 0; thread < size; ++thread)
      threads[thread].state = State::New;
    do {
      votes = 0;
      arrivals = 0;
      for (unsigned first = 0; first < size; first += WaveSize)
        runWave(first, size < first + WaveSize ? size : first + WaveSize);
      lastVotes = votes;
      lastArrivals = arrivals;
    } while (arrivals > 0);
  }

  /// Waits for every thread that has not returned, and gives how many of them voted for it.
  static unsigned barrier(bool vote) {
    votes += vote;
    ++arrivals;
    pause(State::AtBarrier);
    return lastVotes;
  }
  static unsigned threadsAtLastBarrier() { return lastArrivals; }

  /// Waits for every lane of the wave that has neither returned nor reached a barrier.
  static const Exchange &exchange(uint64_t value) {
    offered.lanes |= uint64_t{1} << lane();
    offered.values[lane()] = value;
    pause(State::AtExchange);
    return exchanged;
  }
  static unsigned lane() { return current % WaveSize; }

private:
  enum class State : char { New, AtBarrier, AtExchange, Done };
  struct Thread {
    jmp_buf start;
    jmp_buf paused;
    State state;
  };

  static void pause(State state) {
    threads[current].state = state;
    if (_setjmp(threads[current].paused) == 0)
      _longjmp(scheduler, 1);
  }

  /// Never returns, so that `start` stays good for every later block.
  static void enter() {
    if (_setjmp(threads[current].start) != 0) {
      body();
      threads[current].state = State::Done;
    }
    _longjmp(scheduler, 1);
  }

  static void create(unsigned thread) {
    ucontext_t context;
    getcontext(&context);
    context.uc_stack.ss_sp = stacks[thread];
    context.uc_stack.ss_size = sizeof stacks[thread];
    context.uc_link = nullptr;
    makecontext(&context, enter, 0);
    current = thread;
    if (_setjmp(scheduler) == 0)
      setcontext(&context);
  }

  static void resume(unsigned thread) {
    current = thread;
    threadIdx = {thread % blockDim.x, thread / blockDim.x % blockDim.y,
                 thread / (blockDim.x * blockDim.y)};
    Thread &it = threads[thread];
    if (_setjmp(scheduler) == 0)
      _longjmp(it.state == State::New ? it.start : it.paused, 1);
  }

  /// Until each of its lanes has returned or reached the next barrier.
  static void runWave(unsigned first, unsigned end) {
    offered.lanes = 0;
    for (unsigned thread = first; thread < end; ++thread)
      if (threads[thread].state != State::Done)
        resume(thread);
    while (offered.lanes != 0) {
      exchanged = offered;
      offered.lanes = 0;
      for (unsigned thread = first; thread < end; ++thread)
        if (threads[thread].state == State::AtExchange)
          resume(thread);
    }
  }

  static inline void (*body)();
  static inline jmp_buf scheduler;
  static inline Thread threads[MostThreads];
  // The odd size keeps the stacks' tops from sharing one set of the cache.
  alignas(64) static inline char stacks[MostThreads][(1 << 17) + 1088];
  static inline unsigned created, current;
  static inline unsigned votes, arrivals, lastVotes, lastArrivals;
  static inline Exchange offered, exchanged;
};

} // namespace cpu
