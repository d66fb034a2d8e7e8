#include "gpu-tidy/backend/Build.h"

#include "ClangBuild.h"
#include "DeviceLibrary.h"
#include "NvccBuild.h"
#include "gpu-tidy/frontend/Sdk.h"
#include "gpu-tidy/target/Occupancy.h"
#include "llvm/Support/Process.h"

namespace clang::gputidy {
namespace {

/// With no `nameLoop`, nothing is counted.
std::vector<KernelBuild> build(const BuildInput &input, ArrayRef<KernelRequest> kernels,
                               LoopNamer nameLoop, Lookups &lookups) {
  const Command &command = input.command;
  std::vector<KernelBuild> builds;
  llvm::Error error = isForNvcc(command)
                          ? buildWithNvcc(input, kernels, nameLoop, lookups).moveInto(builds)
                          : buildWithClang(input, kernels, nameLoop, lookups).moveInto(builds);
  if (error)
    builds.assign(kernels.size(), {.failure = llvm::toString(std::move(error))});
  ProcessorMode mode{command.architecture, command.target().waveSize,
                     command.flags.isOn("-mcumode")};
  for (auto [built, kernel] : llvm::zip(builds, kernels))
    built.occupancy = occupancyOf(built.resources, kernel.launches, mode);
  return builds;
}

} // namespace

LoopId loopIdOf(StringRef file, unsigned line, unsigned column) {
  return (file + ":" + llvm::Twine(line) + ":" + llvm::Twine(column)).str();
}

void Counts::add(const Counts &other, double times) {
  instructions += other.instructions * times;
  memoryOperations += other.memoryOperations * times;
  doubleOperations += other.doubleOperations * times;
}

std::set<LoopId> KernelBuild::sourceLoops() const {
  std::set<LoopId> sources;
  for (const MachineLoop &loop : loops)
    sources.insert(loop.source);
  return sources;
}

Figures KernelBuild::figures(StringRef architecture) const {
  Figures figures{.scalarRegisters = resources.scalarRegisters,
                  .spilledRegisters = resources.spilledRegisters,
                  .scratchBytes = resources.scratchBytes,
                  .sharedBytes = resources.sharedBytes,
                  .occupancy = occupancy ? occupancy->waves : resources.mostWaves,
                  .codeBytes = resources.codeBytes};
  if (resources.vectorRegisters)
    figures.vectorRegisters = allocatedRegistersOf(resources, architecture);
  return figures;
}

std::vector<KernelBuild> buildKernels(const BuildInput &input, ArrayRef<KernelRequest> kernels,
                                      LoopNamer nameLoop) {
  Lookups unused;
  return build(input, kernels, nameLoop, unused);
}

std::vector<KernelBuild> compileForResources(const BuildInput &input,
                                             ArrayRef<KernelRequest> kernels, Lookups &lookups) {
  return build(input, kernels, nullptr, lookups);
}

std::vector<std::string> toolchainKeyOf(const Command &command) {
  if (command.dialect == Dialect::Hip)
    return {findRocmLibrary(command)};
  std::vector<std::string> key = command.flags.nvccOptions;
  for (StringRef name : {"nvcc", "ptxas"})
    key.push_back(findCudaProgram(name, command));
  for (const char *name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN"})
    key.push_back(llvm::sys::Process::GetEnv(name).value_or(""));
  return key;
}

void transfer(Archive &archive, Counts &it) {
  archive(it.instructions, it.memoryOperations, it.doubleOperations);
}

void transfer(Archive &archive, MachineLoop &it) {
  archive(it.source, it.trips, it.bytes, it.counts);
}

void transfer(Archive &archive, KernelBuild &it) {
  archive(it.failure, it.resources, it.occupancy, it.countsPtx, it.perThread, it.loops);
}

} // namespace clang::gputidy
