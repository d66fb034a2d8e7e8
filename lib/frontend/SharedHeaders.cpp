#include "SharedHeaders.h"

#include "Compiler.h"
#include "OpeningWatcher.h"
#include "SkippedIncludes.h"
#include "UnpickedInstances.h"
#include "gpu-tidy/frontend/Parser.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/ASTMutationListener.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"

namespace clang::gputidy {

namespace {

class InstanceRecorder : public ASTConsumer, public ASTMutationListener {
public:
  explicit InstanceRecorder(Instantiated &instantiated) : instantiated(instantiated) {}

  ASTMutationListener *GetASTMutationListener() override { return this; }
  void VariableDefinitionInstantiated(const VarDecl *variable) override {
    instantiated.variables.push_back(variable);
  }
  using ASTMutationListener::AddedCXXTemplateSpecialization;
  void AddedCXXTemplateSpecialization(const ClassTemplateDecl *generic,
                                      const ClassTemplateSpecializationDecl *instance) override {
    add(*generic, *instance);
  }
  void AddedCXXTemplateSpecialization(const FunctionTemplateDecl *generic,
                                      const FunctionDecl *instance) override {
    add(*generic, *instance);
  }

private:
  void add(const Decl &generic, const Decl &instance) {
    if (!isFromSystem(generic))
      instantiated.ofUser.push_back(&instance);
  }

  Instantiated &instantiated;
};

/// Lambdas outside functions are numbered through their namespace, and Clang forgets how far it
/// got.
bool numbersLambda(const Decl *decl) {
  if (isa<NamespaceDecl, LinkageSpecDecl>(decl))
    return llvm::any_of(cast<DeclContext>(decl)->noload_decls(), numbersLambda);
  const auto *record = dyn_cast<CXXRecordDecl>(decl);
  return record && record->isLambda() && !record->getLambdaContextDecl() &&
         !record->isDependentContext();
}

class OpeningAction : public PrecompileAction {
public:
  OpeningAction(const Opening &opening, const SharedHeaders *below, ParseLog &log)
      : opening(opening), below(below), log(log) {}

  SharedHeaders made;
  std::optional<HeaderLog> layer;

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 StringRef file) override {
    Preprocessor &preprocessor = compiler.getPreprocessor();
    recordPreprocessing(preprocessor, log);
    auto callbacks = std::make_unique<OpeningWatcher>(preprocessor, made.included);
    watcher = callbacks.get();
    preprocessor.addPPCallbacks(std::move(callbacks));
    if (below)
      below->resumeIn(preprocessor, log);
    std::vector<std::unique_ptr<ASTConsumer>> consumers;
    consumers.push_back(PrecompileAction::CreateASTConsumer(compiler, file));
    consumers.push_back(std::make_unique<InstanceRecorder>(instantiated));
    consumers.push_back(skipUnpickedInstances());
    return std::make_unique<MultiplexConsumer>(std::move(consumers));
  }

  void ExecuteAction() override {
    CompilerInstance &compiler = getCompilerInstance();
    if (below)
      for (const HeaderLog &earlier : below->layers)
        earlier.restoreConstants(compiler);
    std::string text = compiler.getPreprocessor().getPredefines();
    for (const std::string &include : opening.includes)
      text += "#include " + include + "\n";
    compiler.getPreprocessor().setPredefines(text);
    PrecompileAction::ExecuteAction();
    std::vector<ParsedFile> userFiles = log.userFiles(compiler.getSourceManager());
    llvm::erase_if(userFiles, [](const ParsedFile &it) { return it.path == emptySource(); });
    made.dependencies = Dependencies::of(log.lookups, userFiles);
    made.counter = compiler.getPreprocessor().getCounterValue();
    made.hasCycle = watcher->hasCycle() || (below && below->hasCycle);
  }

  void hasWritten(ASTWriter &writer) override {
    if (watcher->canStandAlone() &&
        llvm::none_of(parsedRootsOf(getCompilerInstance().getASTContext()), numbersLambda))
      layer = HeaderLog::of(log, instantiated, getCompilerInstance(), writer);
  }

private:
  const Opening &opening;
  const SharedHeaders *below;
  ParseLog &log;
  Instantiated instantiated;
  const OpeningWatcher *watcher = nullptr;
};

} // namespace

std::optional<SharedHeaders> SharedHeaders::build(const Command &command, const Overlay &overlay,
                                                  const Opening &opening, const Prelude &prelude,
                                                  const SharedHeaders *below,
                                                  StringRef cacheFolder) {
  // Those of libraries serve any project whose other options do not reach them.
  std::vector<std::string> options = ownOptionsOf(command);
  if (opening.isOfLibraries)
    llvm::erase_if(options,
                   [&](const std::string &it) { return !llvm::is_contained(prelude.options, it); });
  ParseLog log;
  auto compiler = llvm::expectedToOptional(createCompiler(command, options, emptySource(), log));
  if (!compiler)
    return std::nullopt;
  putOverlay(overlay, **compiler);
  (below ? below->foundation() : Foundation(prelude)).putUnder(**compiler);
  (*compiler)->getPreprocessorOpts().Includes.clear();

  OpeningAction action(opening, below, log);
  action.footprint = below ? below->footprint : Footprint();
  bool isSound = action.runOn(**compiler);
  isSound &= endSkipping();
  SharedHeaders made = std::move(action.made);
  made.sdk = FileStamp::of(prelude.header);
  made.options = prelude.options;
  llvm::append_range(made.options, options);
  made.footprint = std::move(action.footprint);
  made.missingIncludes = log.missingIncludes;
  if (!overlay.empty() && !made.dependencies.isCurrent(overlay))
    return std::nullopt;
  if (!isSound || !action.layer)
    return made;
  auto header = action.saveIn(cacheFolder);
  if (!header)
    return std::nullopt;
  action.layer->header = *header;
  if (below)
    made.layers = below->layers;
  made.layers.push_back(std::move(*action.layer));
  return made;
}

bool SharedHeaders::isCurrent(const Prelude &prelude, const Overlay &overlay) const {
  return sdk == FileStamp::of(prelude.header) &&
         llvm::all_of(layers, [](const HeaderLog &it) { return it.header.isCurrent(); }) &&
         dependencies.isCurrent(overlay);
}

void SharedHeaders::resumeIn(Preprocessor &preprocessor, ParseLog &log) const {
  skipIncludesOf(included);
  preprocessor.setCounterValue(counter);
  dependencies.addTo(log.lookups);
  log.missingIncludes = missingIncludes;
  for (const Dependencies::UserFile &file : dependencies.userFiles)
    log.precompiledFiles.push_back(file.parsed);
}

void transfer(Archive &archive, SharedHeaders &it) {
  archive(it.layers, it.sdk, it.options, it.dependencies, it.footprint, it.included,
          it.missingIncludes, it.counter, it.hasCycle);
}

} // namespace clang::gputidy
