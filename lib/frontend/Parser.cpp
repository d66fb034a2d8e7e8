#include "gpu-tidy/frontend/Parser.h"
#include "gpu-tidy/frontend/Installation.h"

#include "Compiler.h"
#include "Prelude.h"
#include "gpu-tidy/frontend/Sdk.h"
#include "gpu-tidy/support/Files.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"

namespace clang::gputidy {
namespace {

class PreprocessorRecorder : public PPCallbacks {
public:
  PreprocessorRecorder(Preprocessor &preprocessor, ParseLog &log) : log(log) {
    preprocessor.setTokenWatcher([this](const Token &token) {
      followsBracket = token.is(tok::r_square);
      if (isInUserFile && token.is(tok::identifier))
        this->log.names.emplace_back(token.getIdentifierInfo(), token.getLocation());
    });
  }

  void FileChanged(SourceLocation /*location*/, FileChangeReason /*reason*/,
                   SrcMgr::CharacteristicKind kind, FileID /*previous*/) override {
    isInUserFile = !SrcMgr::isSystem(kind);
  }

  void SourceRangeSkipped(SourceRange range, SourceLocation /*endif*/) override {
    if (isInUserFile)
      log.inactive.push_back(range);
  }

  bool FileNotFound(StringRef name) override {
    if (!llvm::is_contained(log.missingIncludes, name))
      log.missingIncludes.push_back(name.str());
    return true;
  }

  void MacroExpands(const Token &name, const MacroDefinition & /*definition*/,
                    SourceRange /*range*/, const MacroArgs * /*arguments*/) override {
    if (name.getIdentifierInfo()->isStr("__global__"))
      log.kernelKeywords.push_back(name.getLocation());
    if (isInUserFile && followsBracket &&
        (name.getIdentifierInfo()->isStr("__device__") ||
         name.getIdentifierInfo()->isStr("__host__")))
      log.deviceKeywords.push_back(name.getLocation());
  }

private:
  ParseLog &log;
  bool isInUserFile = true;
  bool followsBracket = false;
};

class Consumer : public ASTConsumer {
public:
  explicit Consumer(std::function<void(ASTContext &)> finish) : finish(std::move(finish)) {}

  bool shouldSkipFunctionBody(Decl *decl) override { return isNeedlessBody(*decl); }
  void HandleTranslationUnit(ASTContext &context) override { finish(context); }

private:
  std::function<void(ASTContext &)> finish;
};

class ParseAction : public ASTFrontendAction {
public:
  ParseAction(ParseLog &log, llvm::function_ref<void(const ParsedUnit &)> use)
      : log(log), use(use) {}

  bool hasFinished() const { return finished; }

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 StringRef /*file*/) override {
    recordPreprocessing(compiler.getPreprocessor(), log);
    return std::make_unique<Consumer>([&](ASTContext &context) {
      use({context, compiler.getPreprocessor(), log});
      finished = true;
    });
  }

private:
  ParseLog &log;
  llvm::function_ref<void(const ParsedUnit &)> use;
  bool finished = false;
};

/// Without these nothing parses, and no flag of the project's would help.
std::string lackOfInstallation(const ParseLog &log) {
  for (const std::string &name : log.missingIncludes) {
    if (name.starts_with("__clang_") ||
        llvm::is_contained<StringRef>({"stddef.h", "stdarg.h"}, name))
      return "Clang's own headers are missing: there is no " + name + " in " + resourceFolder() +
             "/include. On Debian, install libclang-common-22-dev. The portable programs need "
             "their lib folder beside bin";
    if (llvm::is_contained<StringRef>({"cmath", "cstdlib", "climits", "type_traits"}, name))
      return "the C++ library's headers are missing: <" + name +
             "> was not found. Install g++, or "
             "name its folder with --extra-arg=--gcc-install-dir=FOLDER";
    if (llvm::is_contained<StringRef>({"stdlib.h", "math.h", "features.h"}, name))
      return "the C library's headers are missing: <" + name +
             "> was not found. On Debian, install libc6-dev";
  }
  return "";
}

} // namespace

bool isNeedlessBody(const Decl &decl) {
  const FunctionDecl *function = decl.getAsFunction();
  if (!function || function->hasAttr<CUDADeviceAttr>() || function->hasAttr<CUDAGlobalAttr>())
    return false;
  const SourceManager &sources = decl.getASTContext().getSourceManager();
  SourceLocation location = sources.getExpansionLoc(decl.getLocation());
  // A library's template may launch the user's code.
  return sources.isInSystemHeader(location) &&
         (!function->isTemplated() || isSdkHeader(sources.getFilename(location)));
}

void recordPreprocessing(Preprocessor &preprocessor, ParseLog &log) {
  preprocessor.addPPCallbacks(std::make_unique<PreprocessorRecorder>(preprocessor, log));
}

llvm::Expected<std::unique_ptr<CompilerInstance>>
prepareCompiler(const Command &command, ArrayRef<std::string> extra, const Overlay &overlay,
                StringRef cacheFolder, ParseLog &log) {
  std::vector<std::string> arguments = userArguments(command);
  llvm::append_range(arguments, extra);
  auto compiler = createCompiler(command, arguments, command.file, log);
  if (!compiler)
    return compiler.takeError();
  PreprocessorOptions &options = (*compiler)->getPreprocessorOpts();
  for (const auto &[path, text] : overlay)
    options.addRemappedFile(path, llvm::MemoryBuffer::getMemBuffer(text, path).release());

  std::string prelude =
      cacheFolder.empty() ? "" : precompiledPrelude(command, cacheFolder, log.lookups);
  if (!prelude.empty()) {
    options.ImplicitPCHInclude = prelude;
    // Clang's own validation misses changed macros and search paths; the prelude's key does not.
    options.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
    options.Includes = command.flags.forcedIncludes;
  }
  return compiler;
}

llvm::Error parse(const Command &command, const Overlay &overlay, StringRef cacheFolder,
                  llvm::function_ref<void(const ParsedUnit &)> use) {
  ParseLog log;
  auto compiler = prepareCompiler(command, {}, overlay, cacheFolder, log);
  if (!compiler)
    return compiler.takeError();
  std::string lack;
  auto useIfComplete = [&](const ParsedUnit &parsed) {
    if (lack = lackOfInstallation(log); lack.empty())
      use(parsed);
  };
  ParseAction action(log, useIfComplete);
  (*compiler)->ExecuteAction(action);
  if (!lack.empty())
    return llvm::createStringError(lack);
  if (action.hasFinished())
    return llvm::Error::success();
  if (!(*compiler)->getPreprocessorOpts().ImplicitPCHInclude.empty())
    return parse(command, overlay, "", use);
  return fileError(command.file,
                   log.errors.empty() ? "Clang cannot parse it" : log.errors.front().message);
}

} // namespace clang::gputidy
