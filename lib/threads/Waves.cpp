#include "gpu-tidy/threads/Waves.h"

#include "gpu-tidy/target/DeviceCode.h"
#include "gpu-tidy/threads/Traces.h"

#include "llvm/Support/SaveAndRestore.h"

namespace clang::gputidy {

constexpr Limit CallsTried{4, "calls of a helper that are sampled"};

std::vector<std::unique_ptr<SampleWave>> Waves::inCalls(FunctionFacts &facts, Extent extent) {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  std::vector<std::unique_ptr<SampleWave>> waves;
  if (isKernel(facts.function) || program.callables.launchOf(facts.function) ||
      CallDepth.isPassedBy(depth))
    return waves;
  size_t tried = 0;
  for (const Call &call : program.calls.callsTo(facts.function)) {
    if (!program.calls.runsInKernel(*call.caller) &&
        (!isDeviceCode(*call.caller) || isFromSystem(*call.caller)))
      continue;
    if (CallsTried.isPassedBy(++tried))
      break;
    FunctionFacts *caller = program.facts.of(*call.caller);
    if (!caller || caller->function.getCanonicalDecl() == facts.function.getCanonicalDecl())
      continue;
    size_t before = waves.size();
    for (const auto &outer : in(*caller, extent))
      if (outer->hasRoom() &&
          llvm::none_of(ArrayRef(waves).drop_front(before),
                        [&](const auto &it) { return it->shape.extents == outer->shape.extents; }))
        waves.push_back(std::make_unique<SampleWave>(facts, *outer, call.site));
  }
  llvm::stable_sort(waves, [](const auto &a, const auto &b) {
    return a->lanesAtEntry().count() > b->lanesAtEntry().count();
  });
  return waves;
}

std::vector<std::unique_ptr<SampleWave>> Waves::withoutCaller(FunctionFacts &facts, Extent extent) {
  const LibraryLaunch *launch = program.callables.launchOf(facts.function);
  const FunctionDecl &kernel = launch ? *launch->kernel : facts.function;
  std::vector<Polynomial> arguments;
  if (launch)
    arguments = traceLaunch(*launch, facts);
  std::uint32_t axes = 0;
  for (const Polynomial &argument : arguments)
    axes |= variationOf(argument, facts.symbols).bits & Variation::Axes;
  std::vector<std::unique_ptr<SampleWave>> waves;
  for (BlockShape shape : extent == Extent::OneWave
                              ? SmallVector<BlockShape>{blockShapeOf(kernel, program)}
                              : everyShapeOf(kernel, program)) {
    unsigned threads = shape.threads();
    // A library that numbers its threads along one axis alone launches blocks that lie along it.
    if (shape.source != BlockShape::Source::Launch && llvm::has_single_bit(axes)) {
      shape.extents = {1, 1, 1};
      shape.extents[llvm::countr_zero(axes)] = threads;
    }
    unsigned lanes = extent == Extent::OneWave ? std::min(target.waveSize, threads) : threads;
    waves.push_back(std::make_unique<SampleWave>(facts, *this, shape, lanes, arguments));
  }
  return waves;
}

ArrayRef<std::unique_ptr<SampleWave>> Waves::in(FunctionFacts &facts, Extent extent) {
  std::vector<std::unique_ptr<SampleWave>> &slot = known[{&facts, extent}];
  if (!slot.empty())
    return slot;
  std::vector<std::unique_ptr<SampleWave>> waves = inCalls(facts, extent);
  if (waves.empty())
    waves = withoutCaller(facts, extent);
  // Through recursion they may have been made meanwhile, and others then rely on those.
  if (slot.empty())
    slot = std::move(waves);
  return slot;
}

} // namespace clang::gputidy
