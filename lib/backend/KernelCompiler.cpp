#include "KernelCompiler.h"

#include "Assembly.h"
#include "LoopTags.h"
#include "Ptxas.h"

#include "clang/Basic/TargetInfo.h"
#include "clang/CodeGen/BackendUtil.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/IPO/Internalize.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

// Debian's Clang refers to Polly, which is off by default and packaged apart.
[[gnu::weak]] llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Polly", "", [](llvm::PassBuilder &) {}};
}

namespace clang::gputidy {
namespace {

struct Compiled {
  std::string assembly;
  std::vector<MachineLoop> loops;
  std::string failure;
  ResourceRemarks resources;
};

class DiagnosticRecorder : public llvm::DiagnosticHandler {
public:
  explicit DiagnosticRecorder(Compiled &compiled)
      : failure(compiled.failure), resources(compiled.resources) {}

  bool isAnalysisRemarkEnabled(StringRef pass) const override {
    return pass == ResourceRemarks::Pass;
  }
  bool isAnyRemarkEnabled() const override { return true; }

  bool handleDiagnostics(const llvm::DiagnosticInfo &diagnostic) override {
    if (const auto *remark = dyn_cast<llvm::DiagnosticInfoOptimizationBase>(&diagnostic))
      resources.add(*remark);
    if (diagnostic.getSeverity() == llvm::DS_Error && failure.empty()) {
      failure = "the back end rejects it: ";
      llvm::raw_string_ostream out(failure);
      llvm::DiagnosticPrinterRawOStream printer(out);
      diagnostic.print(printer);
    }
    return true;
  }

private:
  std::string &failure;
  ResourceRemarks &resources;
};

/// Runs after the optimizer and before code generation.
struct InspectionPass : llvm::PassInfoMixin<InspectionPass> {
  explicit InspectionPass(Compiled &compiled) : compiled(compiled) {}

  static bool isRequired() { return true; }

  llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses) {
    // NVIDIA's driver supplies these.
    constexpr StringRef Runtime[] = {"vprintf", "__assertfail", "malloc", "free"};
    for (const llvm::Function &function : module)
      if (function.isDeclaration() && !function.use_empty() && !function.getIntrinsicID() &&
          !llvm::is_contained(Runtime, function.getName()))
        compiled.failure =
            "it calls '" + llvm::demangle(function.getName()) +
            "', which has no code here; if it is a library's, install that or " +
            (function.getName().starts_with("__oc") ? "rocm-device-libs" : "a current SDK");
    labelLoops(module,
               analyses.getResult<llvm::FunctionAnalysisManagerModuleProxy>(module).getManager(),
               compiled.loops);
    if (!compiled.failure.empty())
      for (llvm::Function &function : module)
        function.deleteBody();
    return compiled.failure.empty() ? llvm::PreservedAnalyses::all()
                                    : llvm::PreservedAnalyses::none();
  }

  Compiled &compiled;
};

std::unique_ptr<llvm::Module> isolate(const llvm::Function &kernel) {
  std::unique_ptr<llvm::Module> module = llvm::CloneModule(*kernel.getParent());
  llvm::removeFromUsedLists(*module, [](llvm::Constant *it) { return isa<llvm::Function>(it); });
  // It keeps alive each private kernel that the host launches.
  if (llvm::GlobalVariable *launched = module->getNamedGlobal("__clang_gpu_used_external"))
    launched->setInitializer(llvm::Constant::getNullValue(launched->getValueType()));
  llvm::internalizeModule(*module, [&](const llvm::GlobalValue &it) {
    return !isa<llvm::Function>(it) || it.getName() == kernel.getName();
  });
  module->getFunction(kernel.getName())->setLinkage(llvm::GlobalValue::ExternalLinkage);
  llvm::ModuleAnalysisManager analyses;
  llvm::GlobalDCEPass().run(*module, analyses);
  return module;
}

Compiled compile(std::unique_ptr<llvm::Module> module, CompilerInstance &compiler) {
  Compiled compiled;
  CodeGenOptions options = compiler.getCodeGenOpts();
  options.DisableLLVMPasses = false;
  options.AsmVerbose = true;
  options.PassBuilderCallbacks.emplace_back([&](llvm::PassBuilder &builder) {
    builder.registerOptimizerLastEPCallback([&](llvm::ModulePassManager &passes, auto...) {
      passes.addPass(InspectionPass(compiled));
    });
  });
  module->getContext().setDiagnosticHandler(std::make_unique<DiagnosticRecorder>(compiled));
  llvm::SmallString<0> text;
  emitBackendOutput(compiler, options, compiler.getTarget().getDataLayoutString(), module.get(),
                    Backend_EmitAssembly, compiler.getVirtualFileSystemPtr(),
                    std::make_unique<llvm::raw_svector_ostream>(text));
  compiled.assembly = text.str();
  return compiled;
}

} // namespace

std::optional<ResourceRemarks> compileTogether(std::unique_ptr<llvm::Module> module,
                                               CompilerInstance &compiler) {
  Compiled all = compile(std::move(module), compiler);
  return all.failure.empty() ? std::optional(std::move(all.resources)) : std::nullopt;
}

KernelBuild compileKernel(const llvm::Function &kernel, const KernelRequest *counted,
                          const Command &command, CompilerInstance &compiler) {
  std::unique_ptr<llvm::Module> module = isolate(kernel);
  Compiled real = compile(llvm::CloneModule(*module), compiler);
  KernelBuild build{.failure = real.failure, .countsPtx = command.dialect == Dialect::Cuda};
  if (!build.failure.empty())
    return build;
  if (command.dialect == Dialect::Hip)
    build.resources = real.resources.of(kernel.getName(), real.assembly);
  else if (llvm::Error error = assemble(real.assembly, kernel.getName(), command, build.resources))
    build.failure = llvm::toString(std::move(error));
  if (!counted)
    return build;
  const KernelRequest &request = *counted;
  std::set<LoopId> rolled = request.rolled;
  for (const MachineLoop &loop : real.loops)
    rolled.insert(loop.source);
  rolled.erase("");
  for (const LoopId &left : request.free)
    rolled.erase(left);
  keepRolled(*module, rolled);
  Compiled second = rolled.empty() ? std::move(real) : compile(std::move(module), compiler);
  // PTX can be counted without its registers.
  build.failure = second.failure;
  countInstructions(second.assembly, command.dialect, second.loops, build);
  return build;
}

} // namespace clang::gputidy
