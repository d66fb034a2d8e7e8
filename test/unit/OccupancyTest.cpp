#include "gpu-tidy/target/Occupancy.h"
#include "support/Spills.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>
#include <sstream>

using namespace testing;
using namespace clang::gputidy;

static Occupancy occupancyFor(const std::string &target, unsigned threads, unsigned registers,
                              unsigned sharedBytes = 0) {
  return *occupancyOf({.vectorRegisters = registers, .sharedBytes = sharedBytes},
                      LaunchSize{threads, threads, 0},
                      {target, target.starts_with("sm_") ? 32U : 64U});
}

TEST_CASE("only whole blocks count, and the next step is the least saving that gives one more") {
  CHECK(occupancyFor("gfx942", 64, 96).waves == 5);
  Occupancy large = occupancyFor("gfx942", 1024, 96);
  CHECK(large.waves == 4);
  CHECK(large.limitedBy == "vector registers");
  CHECK(large.fewerVectorRegisters == 32);
  CHECK(large.nextWaves == 8);

  Occupancy both = occupancyFor("gfx942", 256, 100, 16384);
  CHECK(both.fewerVectorRegisters == 4);
  CHECK(both.fewerSharedBytes == 16384 - 13107);
  CHECK(both.nextWaves == 5);
  CHECK(occupancyFor("sm_80", 32, 16).limitedBy == "block size");
  CHECK(occupancyFor("sm_80", 256, 16).limitedBy == "hardware");
}

TEST_CASE("NVIDIA's occupancy is that of cuda_occupancy.h") {
  if (!hasProgram("nvcc"))
    return;
  // Capability, threads and kilobytes of shared memory, as a device would report them.
  constexpr unsigned Devices[][3] = {
      {70, 2048, 96},   {75, 1024, 64},   {80, 2048, 164}, {86, 1536, 100},  {87, 1536, 164},
      {88, 1536, 100},  {89, 1536, 100},  {90, 2048, 228}, {100, 2048, 228}, {103, 2048, 228},
      {110, 1536, 228}, {120, 1536, 100}, {121, 1536, 100}};
  Sandbox box;
  box.write("reference.cpp", R"(#include <cuda_occupancy.h>
#include <cstdio>
int main() {
  int capability, most, kilobytes, threads, registers, shared;
  while (scanf("%d %d %d %d %d %d", &capability, &most, &kilobytes, &threads, &registers, &shared) == 6) {
    cudaOccDeviceProp device;
    device.computeMajor = capability / 10, device.computeMinor = capability % 10;
    device.maxThreadsPerBlock = 1024, device.maxThreadsPerMultiprocessor = most;
    device.regsPerBlock = device.regsPerMultiprocessor = 65536;
    device.warpSize = 32, device.numSms = 1;
    device.sharedMemPerBlock = 48 << 10, device.sharedMemPerMultiprocessor = kilobytes << 10;
    device.reservedSharedMemPerBlock = capability >= 80 ? 1024 : 0;
    device.sharedMemPerBlockOptin = device.sharedMemPerMultiprocessor - device.reservedSharedMemPerBlock;
    cudaOccFuncAttributes kernel;
    kernel.maxThreadsPerBlock = 1024, kernel.numRegs = registers, kernel.numBlockBarriers = 1;
    kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN, kernel.maxDynamicSharedSizeBytes = shared;
    cudaOccDeviceState state;
    cudaOccResult result;
    int error = cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, threads, shared);
    printf("%d\n", error ? -1 : result.activeBlocksPerMultiprocessor * ((threads + 31) / 32));
  }
})");
  std::mt19937 random(14); // NOLINT(bugprone-random-generator-seed)
  Words cases;
  std::vector<unsigned> ours;
  for (const auto &[capability, most, kilobytes] : Devices)
    for (int trial = 0; trial < 300; ++trial) {
      unsigned threads = 1 + (random() % (1024 >> (random() % 4)));
      unsigned registers = 1 + (random() % (255 >> (random() % 3)));
      unsigned shared = random() % ((kilobytes << 10) >> (random() % 8));
      cases.push_back(llvm::formatv("{0} {1} {2} {3} {4} {5}\n", capability, most, kilobytes,
                                    threads, registers, shared));
      ours.push_back(
          occupancyFor("sm_" + std::to_string(capability), threads, registers, shared).waves);
    }
  box.write("cases", llvm::join(cases, ""));
  Result reference = box.shell("nvcc -c reference.cpp; g++ reference.o; ./a.out <cases");
  INFO(reference.err);
  REQUIRE(reference.status == 0);
  std::istringstream answers(reference.out);
  for (auto [line, waves] : llvm::zip(cases, ours)) {
    long expected = -1;
    answers >> expected;
    INFO(line);
    REQUIRE(waves == expected);
  }
}
