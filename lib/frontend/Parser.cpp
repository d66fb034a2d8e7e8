#include "gpu-tidy/frontend/Parser.h"
#include "gpu-tidy/frontend/Installation.h"

#include "Compiler.h"
#include "ConstantCalls.h"
#include "LocationIndex.h"
#include "OpeningCache.h"
#include "RecentAttributes.h"
#include "SkippedIncludes.h"
#include "UnpickedInstances.h"
#include "gpu-tidy/frontend/Sdk.h"
#include "gpu-tidy/support/Files.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/SemaConsumer.h"
#include "clang/Serialization/ASTReader.h"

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

class Consumer : public SemaConsumer {
public:
  Consumer(std::function<void()> start, std::function<void()> finish)
      : start(std::move(start)), finish(std::move(finish)) {}

  bool shouldSkipFunctionBody(Decl *decl) override { return isNeedlessBody(*decl); }
  void InitializeSema(Sema & /*sema*/) override { start(); }
  void HandleTranslationUnit(ASTContext & /*context*/) override { finish(); }

private:
  std::function<void()> start;
  std::function<void()> finish;
};

/// A lambda's name has its file's, which a precompiled header may spell in another way.
struct CanonicalPaths final : PrintingCallbacks {
  std::string remapPath(StringRef path) const override { return canonicalPath(path); }
};

class ParseAction : public ASTFrontendAction {
public:
  ParseAction(ParseLog &log, OpeningCache *openings,
              llvm::function_ref<void(const ParsedUnit &)> use)
      : log(log), openings(openings), use(use) {}

  bool hasFinished() const { return finished; }

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 StringRef /*file*/) override {
    recordPreprocessing(compiler.getPreprocessor(), log);
    if (openings)
      openings->watch(compiler.getPreprocessor());
    if (const SharedHeaders *shared = openings ? openings->chosen() : nullptr) {
      shared->resumeIn(compiler.getPreprocessor(), log);
      layers = shared->layers;
    }
    std::vector<std::unique_ptr<ASTConsumer>> consumers;
    consumers.push_back(skipUnpickedInstances());
    consumers.push_back(std::make_unique<Consumer>([this] { start(); }, [this] { finish(); }));
    return std::make_unique<MultiplexConsumer>(std::move(consumers));
  }

private:
  void start() {
    ASTContext &context = getCompilerInstance().getASTContext();
    PrintingPolicy policy = context.getPrintingPolicy();
    policy.Callbacks = &paths;
    context.setPrintingPolicy(policy);
    if (auto reader = getCompilerInstance().getASTReader())
      context.getSourceManager().setExternalSLocEntrySource(&locations.emplace(*reader));
    for (const HeaderLog &layer : layers) {
      layer.restoreConstants(getCompilerInstance());
      layer.restoreErrors(getCompilerInstance());
    }
  }

  void finish() {
    if (!endSkipping())
      return;
    CompilerInstance &compiler = getCompilerInstance();
    if (openings)
      openings->recordCosts();
    std::vector<const Decl *> roots = parsedRootsOf(compiler.getASTContext());
    for (const HeaderLog &layer : llvm::reverse(layers))
      layer.prependTo(log, roots, compiler);
    use({compiler.getASTContext(), compiler.getPreprocessor(), log, roots});
    finished = true;
  }

  ParseLog &log;
  OpeningCache *openings;
  ArrayRef<HeaderLog> layers;
  CanonicalPaths paths;
  std::optional<LocationIndex> locations;
  ConstantCalls constants;
  RecentAttributes attributes;
  llvm::function_ref<void(const ParsedUnit &)> use;
  bool finished = false;
};

llvm::Expected<std::unique_ptr<CompilerInstance>>
compilerOn(const std::optional<Foundation> &foundation, const Command &command,
           ArrayRef<std::string> extra, const Overlay &overlay, ParseLog &log) {
  std::vector<std::string> arguments = userArguments(command);
  llvm::append_range(arguments, extra);
  auto compiler = createCompiler(command, arguments, command.file, log);
  if (!compiler)
    return compiler.takeError();
  putOverlay(overlay, **compiler);
  if (foundation) {
    foundation->putUnder(**compiler);
    (*compiler)->getPreprocessorOpts().Includes = command.flags.forcedIncludes;
  }
  return compiler;
}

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
  return compilerOn(precompiledPrelude(command, cacheFolder, log.lookups), command, extra, overlay,
                    log);
}

llvm::Error parse(const Command &command, const Overlay &overlay, StringRef cacheFolder,
                  llvm::function_ref<void(const ParsedUnit &)> use) {
  ParseLog log;
  std::optional<Prelude> prelude = precompiledPrelude(command, cacheFolder, log.lookups);
  std::optional<Foundation> foundation = prelude;
  std::optional<OpeningCache> openings;
  if (prelude && openings.emplace(command, overlay, *prelude, cacheFolder, log.lookups).chosen())
    foundation = openings->chosen()->foundation();
  auto compiler = compilerOn(foundation, command, {}, overlay, log);
  if (!compiler)
    return compiler.takeError();
  std::string lack;
  auto useIfComplete = [&](const ParsedUnit &parsed) {
    if (lack = lackOfInstallation(log); lack.empty())
      use(parsed);
  };
  ParseAction action(log, openings ? &*openings : nullptr, useIfComplete);
  (*compiler)->ExecuteAction(action);
  if (!lack.empty())
    return llvm::createStringError(lack);
  if (action.hasFinished())
    return llvm::Error::success();
  endSkipping();
  if (foundation)
    return parse(command, overlay, "", use);
  return fileError(command.file,
                   log.errors.empty() ? "Clang cannot parse it" : log.errors.front().message);
}

} // namespace clang::gputidy
