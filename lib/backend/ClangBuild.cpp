#include "ClangBuild.h"

#include "DeviceLibrary.h"
#include "KernelCompiler.h"
#include "KernelEmitter.h"
#include "LoopTags.h"
#include "gpu-tidy/frontend/Sdk.h"
#include "gpu-tidy/support/Files.h"

#include "clang/Frontend/CompilerInstance.h"
#include "llvm-c/Target.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace clang::gputidy {
namespace {

void registerBackEnds() {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmPrinter();
  LLVMInitializeAMDGPUAsmParser();
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
}

/// Clang's driver has the AMD back end make device functions private, which decides what is
/// inlined.
void applyBackEndOptions(const CompilerInstance &compiler) {
  std::vector<const char *> arguments = {"gpu-tidy"};
  for (const std::string &option : compiler.getFrontendOpts().LLVMArgs)
    arguments.push_back(option.c_str());
  llvm::cl::ResetAllOptionOccurrences();
  llvm::cl::ParseCommandLineOptions(static_cast<int>(arguments.size()), arguments.data());
}

/// For linting, the built-in headers only declare their functions.
Command withBodies(Command command) {
  if (findSdk(command).empty())
    command.flags.macros.emplace_back("-D__GPU_TIDY_BODIES__");
  command.flags.forcedIncludes.insert(command.flags.forcedIncludes.begin(), "gpu-tidy/bodies.h");
  return command;
}

} // namespace

llvm::Expected<std::vector<KernelBuild>> buildWithClang(const BuildInput &input,
                                                        ArrayRef<KernelRequest> kernels,
                                                        LoopNamer nameLoop, Lookups &lookups) {
  Command command = withBodies(input.command);
  if (nameLoop && command.dialect == Dialect::Cuda && findSdk(command).empty())
    return llvm::createStringError(command.sdk == SdkChoice::None
                                       ? "it takes the CUDA toolkit, which --sdk=none leaves out"
                                       : "install the CUDA toolkit, or set CUDA_PATH");
  auto library = deviceLibraryArguments(command);
  if (!library)
    return library.takeError();

  ParseLog log;
  auto compiler = prepareCompiler(command, *library, input.overlay, input.cacheFolder, log);
  if (!compiler)
    return compiler.takeError();
  CodeGenOptions &options = (*compiler)->getCodeGenOpts();
  options.DisableLLVMPasses = true;
  options.DebugColumnInfo = true;
  if (nameLoop)
    options.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);

  registerBackEnds();
  applyBackEndOptions(**compiler);
  std::map<std::string, std::string> names;
  for (const KernelRequest &kernel : kernels)
    names[kernel.symbol];
  llvm::LLVMContext context;
  KernelEmitter emitter(names, log, context);
  (*compiler)->ExecuteAction(emitter);
  lookups = log.lookups;
  std::unique_ptr<llvm::Module> module = emitter.takeModule();
  if (module)
    defineLibrarySettings(*module, command);
  if (module && nameLoop)
    tagLoops(*module, [&](const llvm::DILocation &it) {
      return nameLoop(canonicalPath(absolutePath(it.getFilename(), it.getDirectory())),
                      it.getLine(), it.getColumn());
    });

  std::optional<ResourceRemarks> together;
  // A copy has its uses in another order, which can cost a register, so it is only the spare.
  if (module && !nameLoop && command.dialect == Dialect::Hip)
    together = compileTogether(std::exchange(module, llvm::CloneModule(*module)), **compiler);
  std::vector<KernelBuild> builds;
  for (const KernelRequest &kernel : kernels) {
    const llvm::Function *function = module ? module->getFunction(names[kernel.symbol]) : nullptr;
    if (!function || function->isDeclaration())
      builds.push_back({.failure = "Clang cannot compile it" +
                                   (log.errors.empty() ? "" : ": " + log.errors.back().message)});
    else if (together && together->knows(function->getName()))
      builds.push_back({.resources = together->of(function->getName())});
    else
      builds.push_back(compileKernel(*function, nameLoop ? &kernel : nullptr, command, **compiler));
    if (KernelBuild &build = builds.back();
        !nameLoop && build.failure.empty() && !build.resources.vectorRegisters)
      build.failure =
          "the back end leaves its registers open, as for recursion or a call through a pointer";
    if (findSdk(command).empty())
      builds.back().resources.compilerVersion += " with no SDK";
  }
  return builds;
}

} // namespace clang::gputidy
