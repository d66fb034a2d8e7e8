#pragma once

#include "gpu-tidy/target/Targets.h"
#include "gpu-tidy/threads/SampleWave.h"
#include "gpu-tidy/threads/Uniformities.h"

namespace clang::gputidy {

/// Makes and keeps the sample waves of each function.
class Waves {
public:
  Waves(Program &program, const Target &target, Uniformities &uniformities)
      : program(program), target(target), uniformities(uniformities) {}

  enum class Extent : bool { OneWave, WholeBlock };
  /// The function as kernels run it: once for each of its first few calls. A whole block comes
  /// in each of its shapes. Never empty, and the one that the most lanes make comes first.
  ArrayRef<std::unique_ptr<SampleWave>> in(FunctionFacts &facts, Extent extent);
  SampleWave &firstIn(FunctionFacts &facts, Extent extent = Extent::OneWave) {
    return *in(facts, extent).front();
  }
  void forget() { known.clear(); }

  Program &program;
  const Target &target;
  Uniformities &uniformities;

private:
  std::vector<std::unique_ptr<SampleWave>> inCalls(FunctionFacts &facts, Extent extent);
  std::vector<std::unique_ptr<SampleWave>> withoutCaller(FunctionFacts &facts, Extent extent);

  std::map<std::pair<const FunctionFacts *, Extent>, std::vector<std::unique_ptr<SampleWave>>>
      known;
  unsigned depth = 0;
};

} // namespace clang::gputidy
