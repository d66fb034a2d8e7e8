// Where gpu-clangd steps into clangd, through the linker's `--wrap`. clangd's headers are not
// packaged, so this file repeats a few of its signatures and is tied to LLVM 22. CMake reads the
// symbols from here, and checks at configure time that clangd's libraries still use each one.
#include "Editor.h"
#include "gpu-tidy/checks/Registry.h"
#include "gpu-tidy/frontend/Installation.h"
#include "gpu-tidy/frontend/Parser.h"
#include "gpu-tidy/support/Wrap.h"

#include "clang-tidy/ClangTidyOptions.h"
#include "clang/AST/DeclGroup.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/PrecompiledPreamble.h"
#include "clang/Lex/PPCallbacks.h"
#include "clang/Sema/Sema.h"
#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace clang::gputidy {
namespace {

/// clangd's callbacks, but keeping the function bodies that the checks look into.
class BodyKeeper : public PreambleCallbacks {
public:
  explicit BodyKeeper(PreambleCallbacks &next) : next(next) {}

  void BeforeExecute(CompilerInstance &compiler) override { next.BeforeExecute(compiler); }
  void AfterExecute(CompilerInstance &compiler) override { next.AfterExecute(compiler); }
  void AfterPCHEmitted(ASTWriter &writer) override { next.AfterPCHEmitted(writer); }
  void HandleTopLevelDecl(DeclGroupRef decls) override { next.HandleTopLevelDecl(decls); }
  std::unique_ptr<PPCallbacks> createPPCallbacks() override { return next.createPPCallbacks(); }
  CommentHandler *getCommentHandler() override { return next.getCommentHandler(); }
  bool shouldSkipFunctionBody(Decl *decl) override {
    return isNeedlessBody(*decl) && next.shouldSkipFunctionBody(decl);
  }

private:
  PreambleCallbacks &next;
};

using TidyProvider = llvm::function_ref<void(tidy::ClangTidyOptions &, StringRef)>;

} // namespace

// clangd drops the checks that it does not know to be fast.
GPU_TIDY_WRAP(std::optional<bool>, IsFastCheck,
              "_ZN5clang6clangd15isFastTidyCheckEN4llvm9StringRefE", StringRef name) {
  return findCheck(name) ? true : realIsFastCheck(name);
}

// All our checks are made; `.gpu-tidy` then decides which of them run.
GPU_TIDY_WRAP(tidy::ClangTidyOptions, TidyOptions,
              "_ZN5clang6clangd21getTidyOptionsForFileEN4llvm12function_refIFvRNS_"
              "4tidy16ClangTidyOptionsENS1_9StringRefEEEES6_",
              TidyProvider provider, StringRef file) {
  tidy::ClangTidyOptions options = realTidyOptions(provider, file);
  options.Checks = options.Checks.value_or("") + ",gpu-*";
  return options;
}

GPU_TIDY_WRAP(void, MangleCommand,
              "_ZNK5clang6clangd14CommandManglerclERNS_7tooling14CompileCommandEN4llvm9StringRefE",
              const void *mangler, tooling::CompileCommand &command, StringRef file) {
  if (auto arguments = editor().commandFor(file)) {
    command.CommandLine = std::move(*arguments);
    command.Filename = file;
  } else if (!llvm::sys::fs::exists("/usr/include/c++")) {
    std::vector<std::string> bundled = bundleArguments();
    command.CommandLine.insert(llvm::find(command.CommandLine, "--"), bundled.begin(),
                               bundled.end());
  }
  realMangleCommand(mangler, command, file);
}

GPU_TIDY_WRAP(
    llvm::ErrorOr<PrecompiledPreamble>, BuildPreamble,
    "_ZN5clang19PrecompiledPreamble5BuildERKNS_18CompilerInvocationEPKN4llvm12MemoryBufferENS_"
    "14PreambleBoundsENS4_18IntrusiveRefCntPtrINS_17DiagnosticsEngineEEENS9_INS4_"
    "3vfs10FileSystemEEESt10shared_ptrINS_22PCHContainerOperationsEEbNS4_9StringRefERNS_"
    "17PreambleCallbacksE",
    const CompilerInvocation &invocation, const llvm::MemoryBuffer *text, PreambleBounds bounds,
    IntrusiveRefCntPtr<DiagnosticsEngine> diagnostics,
    IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
    std::shared_ptr<PCHContainerOperations> containers, bool isInMemory, StringRef storage,
    PreambleCallbacks &callbacks) {
  std::vector<Editor::HeaderError> errors;
  ErrorTap tap(diagnostics, [&](const Diagnostic &error, std::string message) {
    if (!error.hasSourceManager() || error.getLocation().isInvalid())
      return;
    const SourceManager &sources = error.getSourceManager();
    SourceLocation location = sources.getExpansionLoc(error.getLocation());
    errors.push_back(
        {sources.getFilename(location).str(), sources.getFileOffset(location), std::move(message)});
  });
  BodyKeeper keeper(callbacks);
  SmallString<128> temporary;
  llvm::sys::path::system_temp_directory(false, temporary);
  isInMemory |= !llvm::sys::fs::can_write(temporary);
  auto preamble = realBuildPreamble(invocation, text, bounds, std::move(diagnostics),
                                    std::move(files), std::move(containers), isInMemory, storage,
                                    invocation.getLangOpts().CUDA ? keeper : callbacks);
  editor().setHeaderErrors(invocation.getFrontendOpts().Inputs.front().getFile(),
                           std::move(errors));
  return preamble;
}

GPU_TIDY_WRAP(ASTFileSignature, WritePreamble,
              "_ZN5clang9ASTWriter8WriteASTEN4llvm12PointerUnionIJPNS_4SemaEPNS_"
              "12PreprocessorEEEENS1_9StringRefEPNS_6ModuleES8_b",
              ASTWriter *writer, llvm::PointerUnion<Sema *, Preprocessor *> subject, StringRef file,
              Module *module, StringRef root, bool isKeptInMemory) {
  if (auto *sema = dyn_cast<Sema *>(subject); sema && sema->getLangOpts().CUDA)
    dropNeedlessRechecks(*sema);
  return realWritePreamble(writer, subject, file, module, root, isKeptInMemory);
}

GPU_TIDY_WRAP(llvm::json::Value, Publish,
              "_ZN5clang6clangd6toJSONERKNS0_24PublishDiagnosticsParamsE", const void *parameters) {
  llvm::json::Value published = realPublish(parameters);
  editor().adjust(*published.getAsObject());
  return published;
}

// The remote index needs gRPC, and nothing else does.
GPU_TIDY_WRAP(std::unique_ptr<int>, RemoteIndex,
              "_ZN5clang6clangd6remote9getClientEN4llvm9StringRefES3_", StringRef address,
              StringRef /*root*/) {
  llvm::errs() << "gpu-clangd has no remote index, so it does not use " << address << '\n';
  return nullptr;
}

} // namespace clang::gputidy
