#pragma once

#include "gpu-tidy/threads/Barriers.h"
#include "gpu-tidy/threads/Waves.h"

namespace clang::gputidy {

/// What is known across the threads of a block, in one translation unit.
struct Threads {
  Threads(Program &program, const Target &target) : program(program), target(target) {}
  Threads(const Threads &) = delete;

  /// Frees all that refers to the functions' facts.
  void forget() {
    waves.forget();
    uniformities.forget();
  }

  Program &program;
  const Target target;
  Uniformities uniformities{program.facts};
  Waves waves{program, target, uniformities};
  Barriers barriers{program.trees};
};

} // namespace clang::gputidy
