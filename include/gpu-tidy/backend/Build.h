#pragma once

#include "gpu-tidy/frontend/Parser.h"
#include "gpu-tidy/target/Figures.h"
#include "gpu-tidy/target/Resources.h"

#include <set>

namespace clang::gputidy {

/// Names a loop of the source. "" for a loop that is not to be followed.
using LoopId = std::string;
LoopId loopIdOf(llvm::StringRef file, unsigned line, unsigned column);

struct Counts {
  double instructions = 0;
  double memoryOperations = 0;
  double doubleOperations = 0;

  void add(const Counts &other, double times);
};

/// One loop of the machine code. Inlining and unrolling can make several of one source loop.
struct MachineLoop {
  /// "" for a loop that the compiler made.
  LoopId source;
  /// 0 when it is not a constant.
  unsigned trips = 0;
  /// What one iteration loads and stores.
  unsigned bytes = 0;
  /// Of one iteration. An inner loop counts `trips` times, or once when those are unknown.
  Counts counts;
};

/// One kernel, compiled.
struct KernelBuild {
  /// Why there are no figures.
  std::string failure;
  /// Of the real build. A failure may leave some of them known.
  Resources resources;
  std::optional<Occupancy> occupancy;
  /// The counts below are of PTX, which `ptxas` would change further.
  bool countsPtx = false;
  /// Of a second, rolled build, in which one iteration of a machine loop is one of its source loop.
  Counts perThread;
  std::vector<MachineLoop> loops;

  std::set<LoopId> sourceLoops() const;
  /// Without the counts.
  Figures figures(llvm::StringRef architecture) const;
};

struct KernelRequest {
  std::string symbol;
  std::vector<LaunchSize> launches;
  /// The rolled build keeps these loops rolled, besides those that are still loops in the real one,
  std::set<LoopId> rolled;
  /// and leaves these to the optimizer.
  std::set<LoopId> free;
};

/// Takes the canonical file, the line and the column of a loop's keyword.
using LoopNamer = llvm::function_ref<LoopId(llvm::StringRef, unsigned, unsigned)>;

/// One translation unit to compile.
struct BuildInput {
  const Command &command;
  const Overlay &overlay;
  /// The canonical paths of the user's files in it.
  llvm::ArrayRef<std::string> userFiles;
  llvm::StringRef cacheFolder;
};

/// Compiles the kernels and counts their instructions. The results are in the kernels' order.
std::vector<KernelBuild> buildKernels(const BuildInput &input,
                                      llvm::ArrayRef<KernelRequest> kernels, LoopNamer nameLoop);

/// Likewise for the resources alone, in one compilation. `lookups` gets what the results depend on.
std::vector<KernelBuild> compileForResources(const BuildInput &input,
                                             llvm::ArrayRef<KernelRequest> kernels,
                                             Lookups &lookups);

/// Changes when another compiler or device library would serve the command.
std::vector<std::string> toolchainKeyOf(const Command &command);

void transfer(Archive &archive, Counts &it);
void transfer(Archive &archive, MachineLoop &it);
void transfer(Archive &archive, KernelBuild &it);

} // namespace clang::gputidy
