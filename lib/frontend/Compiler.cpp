#include "Compiler.h"
#include "gpu-tidy/frontend/Installation.h"

#include "WatchedFileSystem.h"
#include "gpu-tidy/frontend/BuiltinHeaders.h"
#include "gpu-tidy/frontend/Sdk.h"
#include "gpu-tidy/support/Files.h"

#include "clang/Basic/DiagnosticSema.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace clang::gputidy {
namespace {

class ErrorRecorder : public DiagnosticConsumer {
public:
  explicit ErrorRecorder(ParseLog &log) : log(log) {}

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) override {
    // The built-in headers only declare their templates, whatever types they are given.
    if (level < DiagnosticsEngine::Error || diagnostic.getID() == diag::err_undefined_internal_type)
      return;
    SmallString<128> message;
    diagnostic.FormatDiagnostic(message);
    log.errors.push_back({diagnostic.getLocation(), std::string(message)});
  }

private:
  ParseLog &log;
};

} // namespace

llvm::Expected<std::unique_ptr<CompilerInstance>>
createCompiler(const Command &command, ArrayRef<std::string> extra, StringRef file, ParseLog &log) {
  std::vector<std::string> arguments = {clangPath(), "-fsyntax-only"};
  llvm::append_range(arguments, sdkArguments(command));
  llvm::append_range(arguments, extra);
  arguments.push_back(file.str());

  CreateInvocationOptions options;
  options.VFS = llvm::makeIntrusiveRefCnt<WatchedFileSystem>(fileSystemFor(command), log.lookups);
  DiagnosticOptions driverOptions;
  options.Diags =
      CompilerInstance::createDiagnostics(*options.VFS, driverOptions, new ErrorRecorder(log));
  std::shared_ptr<CompilerInvocation> invocation = createInvocation(
      llvm::map_to_vector(arguments, [](const std::string &it) { return it.c_str(); }), options);
  if (!invocation || !log.errors.empty())
    return fileError(command.file,
                     "Clang rejects its compile command: " +
                         (log.errors.empty() ? "no job results" : log.errors.front().message));
  invocation->getFrontendOpts().SkipFunctionBodies = true;
  // It points into `arguments`, which end with this function.
  invocation->getCodeGenOpts().Argv0 = "gpu-tidy";
  invocation->getDiagnosticOpts().ShowCarets = false;

  auto compiler = std::make_unique<CompilerInstance>(invocation);
  compiler->setVirtualFileSystem(options.VFS);
  compiler->createDiagnostics(new ErrorRecorder(log));
  // After a fatal error, Clang would instantiate no more templates.
  compiler->getDiagnostics().setFatalsAsError(true);
  return compiler;
}

void recordErrors(DiagnosticsEngine &diagnostics, ParseLog &log) {
  diagnostics.setClient(new ErrorRecorder(log));
}

void putOverlay(const Overlay &overlay, CompilerInstance &compiler) {
  for (const auto &[path, text] : overlay)
    compiler.getPreprocessorOpts().addRemappedFile(
        path, llvm::MemoryBuffer::getMemBuffer(text, path).release());
}

} // namespace clang::gputidy
