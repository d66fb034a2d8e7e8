#include "gpu-tidy/target/Occupancy.h"

#include "gpu-tidy/support/Files.h"
#include "gpu-tidy/target/Targets.h"

#include "llvm/Support/MathExtras.h"

#include <ranges>

namespace clang::gputidy {
namespace {

using llvm::StringRef;

/// The part of a GPU that a whole block runs on.
struct Processor {
  unsigned waveSize = 32;
  /// Each has its own registers.
  unsigned partitions = 4;
  unsigned wavesInPartition = 0;
  unsigned mostBlocks = 0;
  /// For one lane of one partition, and the unit in which they are given out.
  unsigned registers = 512;
  unsigned registerUnit = 8;
  unsigned sharedBytes = 0;
  unsigned sharedBytesOfBlock = std::numeric_limits<unsigned>::max();
  unsigned sharedUnit = 1;
  unsigned reservedBytes = 0;
  bool isAmd = false;
  bool hasFewScalars = false;
};

std::optional<Processor> nvidiaProcessor(StringRef architecture) {
  struct Row {
    unsigned capability;
    unsigned warps;
    unsigned blocks;
    unsigned sharedKilobytes;
  };
  constexpr Row Rows[] = {{50, 64, 32, 64},   {52, 64, 32, 96},   {53, 64, 32, 64},
                          {60, 64, 32, 64},   {61, 64, 32, 96},   {62, 64, 32, 64},
                          {70, 64, 32, 96},   {72, 64, 32, 96},   {75, 32, 16, 64},
                          {80, 64, 32, 164},  {86, 48, 16, 100},  {87, 48, 16, 164},
                          {88, 48, 16, 100},  {89, 48, 24, 100},  {90, 64, 32, 228},
                          {100, 64, 32, 228}, {101, 48, 24, 228}, {103, 64, 32, 228},
                          {110, 48, 24, 228}, {120, 48, 24, 100}, {121, 48, 24, 100}};
  unsigned capability = 0;
  architecture.split('_').second.consumeInteger(10, capability);
  const Row *row = std::ranges::find(Rows, capability, &Row::capability);
  if (row == std::end(Rows))
    return std::nullopt;
  unsigned partitions = capability == 60 ? 2 : 4;
  return Processor{.partitions = partitions,
                   .wavesInPartition = row->warps / partitions,
                   .mostBlocks = row->blocks,
                   .registers = 2048 / partitions,
                   .sharedBytes = row->sharedKilobytes << 10,
                   .sharedUnit = capability < 80 ? 256U : 128U,
                   .reservedBytes = capability < 80 ? 0U : 1024U};
}

bool hasJointRegisters(StringRef architecture) {
  return startsWithAny(architecture, {"gfx90a", "gfx94", "gfx95", "gfx9-4"});
}

std::optional<Processor> amdProcessor(ProcessorMode mode) {
  StringRef name = mode.architecture;
  auto target = targetNamed(name);
  if (!target || target->sharedBytes == 0)
    return std::nullopt;
  Processor processor{.waveSize = mode.waveSize,
                      .wavesInPartition = 8,
                      .mostBlocks = 16,
                      .sharedBytes = target->sharedBytes,
                      .sharedBytesOfBlock = target->sharedBytes,
                      .isAmd = true,
                      .hasFewScalars = name.starts_with("gfx9")};
  if (name.starts_with("gfx9")) {
    if (!hasJointRegisters(name))
      std::tie(processor.wavesInPartition, processor.registers, processor.registerUnit) =
          std::tuple(10, 256, 4);
    return processor;
  }
  bool isFirst = startsWithAny(name, {"gfx101", "gfx10-1"});
  bool isLarge = startsWithAny(name, {"gfx1100", "gfx1101", "gfx1151", "gfx120", "gfx12-"});
  unsigned passes = mode.waveSize / 32;
  unsigned units = mode.hasUnitsApart ? 1 : target->pooledUnits;
  processor.partitions = 2 * units;
  processor.mostBlocks *= units;
  processor.sharedBytes *= units;
  processor.wavesInPartition = isFirst ? 20 : 16;
  processor.registers = (isLarge ? 1536 : 1024) / passes;
  processor.registerUnit = isFirst ? 8 / passes : processor.registers / 64;
  return processor;
}

struct Needs {
  unsigned registers = 0;
  unsigned scalars = 0;
  unsigned sharedBytes = 0;
};

unsigned wavesAllowedByScalars(unsigned scalars) {
  constexpr unsigned Steps[] = {80, 88, 100};
  return 10 - llvm::count_if(Steps, [&](unsigned most) { return scalars > most; });
}

unsigned wavesOf(const Processor &processor, const Needs &needs, unsigned wavesInBlock) {
  if (needs.sharedBytes > processor.sharedBytesOfBlock)
    return 0;
  unsigned inPartition = std::min<unsigned>(
      processor.wavesInPartition,
      processor.registers / llvm::alignTo(std::max(needs.registers, 1U), processor.registerUnit));
  if (processor.hasFewScalars)
    inPartition = std::min(inPartition, wavesAllowedByScalars(needs.scalars));
  unsigned blocks = inPartition * processor.partitions / wavesInBlock;
  // AMD counts barriers, and a block of one wave takes none.
  if (!processor.isAmd || wavesInBlock > 1)
    blocks = std::min(blocks, processor.mostBlocks);
  if (std::uint64_t bytes = std::uint64_t{needs.sharedBytes} + processor.reservedBytes; bytes > 0)
    blocks = std::min<unsigned>(blocks,
                                processor.sharedBytes / llvm::alignTo(bytes, processor.sharedUnit));
  return llvm::divideCeil(blocks * wavesInBlock, processor.isAmd ? processor.partitions : 1);
}

class Estimate {
public:
  Estimate(const Processor &processor, const LaunchSize &launch, Needs needs)
      : processor(processor), launch(launch), needs(needs) {}

  Occupancy result() const {
    Occupancy occupancy{.waves = wavesWith(needs),
                        .mostWaves = processor.wavesInPartition *
                                     (processor.isAmd ? 1 : processor.partitions),
                        .launch = launch};
    if (wavesWith({}) == occupancy.waves) {
      occupancy.limitedBy = occupancy.waves == occupancy.mostWaves ? "hardware" : "block size";
      return occupancy;
    }
    occupancy.fewerVectorRegisters = excessOf(&Needs::registers, occupancy.waves);
    occupancy.fewerScalarRegisters = excessOf(&Needs::scalars, occupancy.waves);
    occupancy.fewerSharedBytes = excessOf(&Needs::sharedBytes, occupancy.waves);
    occupancy.nextWaves = wavesWith({needs.registers - occupancy.fewerVectorRegisters,
                                     needs.scalars - occupancy.fewerScalarRegisters,
                                     needs.sharedBytes - occupancy.fewerSharedBytes});
    occupancy.limitedBy = occupancy.fewerSharedBytes > 0 ? "shared memory" : "scalar registers";
    if (occupancy.fewerVectorRegisters > 0)
      occupancy.limitedBy = "vector registers";
    if (occupancy.nextWaves <= occupancy.waves)
      return {occupancy.waves, occupancy.mostWaves, launch, "registers and shared memory"};
    return occupancy;
  }

private:
  unsigned wavesWith(const Needs &some) const {
    unsigned best = 0;
    for (unsigned waves = llvm::divideCeil(launch.fewestThreads, processor.waveSize);
         waves <= llvm::divideCeil(launch.mostThreads, processor.waveSize); ++waves)
      best = std::max(best, wavesOf(processor, some, waves));
    return best;
  }

  /// How much of one resource has to go before it allows more than so many waves.
  unsigned excessOf(unsigned Needs::*resource, unsigned waves) const {
    auto savings = std::views::iota(std::uint64_t{0}, std::uint64_t{needs.*resource} + 1);
    return *std::ranges::partition_point(savings, [&](unsigned saving) {
      Needs alone;
      alone.*resource = needs.*resource - saving;
      return wavesWith(alone) <= waves;
    });
  }

  const Processor &processor;
  const LaunchSize &launch;
  Needs needs;
};

} // namespace

unsigned allocatedRegistersOf(const Resources &resources, StringRef architecture) {
  unsigned plain = resources.vectorRegisters.value_or(0);
  unsigned accumulation = resources.accumulationRegisters.value_or(0);
  return accumulation > 0 && hasJointRegisters(architecture)
             ? llvm::alignTo(plain, 4) + accumulation
             : std::max(plain, accumulation);
}

std::optional<Occupancy> occupancyOf(const Resources &resources,
                                     llvm::ArrayRef<LaunchSize> launches, ProcessorMode mode) {
  auto processor = mode.architecture.starts_with("sm_") ? nvidiaProcessor(mode.architecture)
                                                        : amdProcessor(mode);
  if (!processor || !resources.vectorRegisters)
    return std::nullopt;
  Needs needs{allocatedRegistersOf(resources, mode.architecture),
              resources.scalarRegisters.value_or(0), resources.sharedBytes.value_or(0)};
  std::optional<Occupancy> fewest;
  for (const LaunchSize &launch : launches) {
    Needs all = needs;
    all.sharedBytes = llvm::SaturatingAdd(all.sharedBytes, launch.dynamicSharedBytes.value_or(0));
    Occupancy occupancy = Estimate(*processor, launch, all).result();
    // Where the compiler allows fewer waves than these needs explain, an attribute asked for that.
    if (resources.mostWaves && *resources.mostWaves < occupancy.waves)
      occupancy = {*resources.mostWaves, occupancy.mostWaves, launch, "kernel attribute"};
    if (!fewest || occupancy.waves < fewest->waves)
      fewest = occupancy;
  }
  return fewest;
}

} // namespace clang::gputidy
