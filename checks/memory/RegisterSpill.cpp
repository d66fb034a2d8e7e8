#include "../fixes/LaunchBounds.h"

#include "gpu-tidy/findings/KernelResources.h"
#include "gpu-tidy/patterns/RegisterPressure.h"
#include "gpu-tidy/target/DeviceCode.h"
#include "llvm/Support/FormatVariadic.h"

namespace clang::gputidy {
namespace {

void addCauseInBounds(CheckContext &context, Finding &finding) {
  const FunctionDecl &kernel = context.facts.function;
  Program &program = context.threads.program;
  auto bound = program.launches.mostThreadsOf(kernel);
  if (const auto *nvidia = kernel.getAttr<CUDALaunchBoundsAttr>();
      nvidia && bound && (nvidia->getMinBlocks() || *bound > 256))
    finding.notes.push_back({nvidia->getLocation(), "these launch bounds cap its registers"});
  if (bound || !isKernel(kernel))
    return;
  finding.fix = addLaunchBounds(context);
  // Without bounds, NVIDIA's compiler may take all the registers that a thread can have.
  if (context.threads.target.vendor != Dialect::Hip)
    return;
  std::string cause = "it has no __launch_bounds__, so its registers are capped to suit blocks of "
                      "1024 threads";
  if (auto most = largestLaunchOf(kernel, program))
    cause += llvm::formatv(", though no launch in this file has more than {0}", *most);
  finding.notes.push_back({kernel.getLocation(), cause});
}

/// Lists the likely causes in every kernel. The compiler's figures then say which kernels spill.
void run(CheckContext &context) {
  Finding finding{.range = context.facts.function.getLocation(), .severity = Severity::Warning};
  addCauseInBounds(context, finding);
  for (const RegisterHog &hog : findRegisterHogs(context.facts.function, context.threads.program))
    finding.notes.push_back(
        hog.array
            ? Note{hog.array->getLocation(),
                   llvm::formatv("unrolling keeps the array '{0}' in registers, and it takes {1}",
                                 hog.array->getName(), toString(hog.size))}
            : Note{hog.loop->getBeginLoc(),
                   llvm::formatv("a pragma unrolls this loop {0} times, and the copies' values can "
                                 "all be alive at once",
                                 toString(hog.size))});
  context.report(std::move(finding));
}

} // namespace

extern const CheckInfo RegisterSpill = {.name = SpillCheck,
                                        .category = Category::Performance,
                                        .summary =
                                            "kernels that spill registers (with --resources)",
                                        .run = run,
                                        .needsFigures = true};

} // namespace clang::gputidy
