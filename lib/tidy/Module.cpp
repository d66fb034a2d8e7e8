// Runs the checks as clang-tidy checks, for the plug-in and for clangd.
#include "gpu-tidy/findings/Merge.h"
#include "gpu-tidy/lint/Linter.h"
#include "gpu-tidy/options/ConfigSource.h"
#include "gpu-tidy/support/Files.h"
#include "gpu-tidy/tidy/Host.h"

#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::gputidy {
namespace {

/// What the checks of one translation unit share, so that each function is analysed once.
class SharedLint {
public:
  explicit SharedLint(tidy::ClangTidyContext &tidy) : tidy(tidy) {}

  bool hasStarted() const { return preprocessor != nullptr; }
  void addCheck(StringRef name) { checks += "," + name.str(); }

  void watch(Preprocessor &watched) {
    if (std::exchange(preprocessor, &watched) == nullptr)
      tap.emplace(&watched.getDiagnostics(), [this](const Diagnostic &error, std::string message) {
        log.errors.push_back({error.getLocation(), std::move(message)});
      });
  }

  void run(ASTContext &context) {
    if (!tap)
      return;
    tap.reset();
    sources = &context.getSourceManager();
    std::string file =
        canonicalPath(absolutePath(tidy.getCurrentFile(), tidy.getCurrentBuildDirectory()));
    auto config = configFor(file);
    if (!config) {
      show(allChecks().back().name, sources->getLocForStartOfFile(sources->getMainFileID()),
           "bad configuration: " + llvm::toString(config.takeError()), DiagnosticIDs::Warning);
      return;
    }
    host().addEarlierErrors(file, *sources, log);
    SmallVector<const Decl *> roots(context.getTraversalScope());
    if (!host().isEditor())
      roots = SmallVector<const Decl *>(context.getTranslationUnitDecl()->decls());
    UnitReport unit = lint({context, *preprocessor, log, *config,
                            context.getLangOpts().HIP ? Dialect::Hip : Dialect::Cuda, roots});

    Merged merged = merge(llvm::to_vector(llvm::make_pointer_range(std::as_const(unit.functions))));
    withholdAwkwardFixes(merged.reports);
    addUnseen(merged, host().isEditor() ? ArrayRef(unit.gaps) : ArrayRef<Gap>(), *config);
    llvm::erase_if(merged.reports, [&](const Report &it) {
      return it.severity < config->minSeverity || config->isExcluded(it.place.file) ||
             (host().isEditor() && it.place.file != file);
    });
    host().willShow(file, merged.reports);
    std::vector<const Report *> fixable = fixesToHandOut(merged.reports, true);
    for (const Report &report : merged.reports)
      show(report, report.fix && (host().isEditor() ? report.fixFile == file && report.fix->isUtf8()
                                                    : llvm::is_contained(fixable, &report)));
  }

private:
  llvm::Expected<Config> configFor(StringRef file) {
    ConfigSource source;
    auto found = source.configFor(file);
    if (!found)
      return found.takeError();
    Config config = **found;
    if (host().isEditor())
      return config;
    config.checks = checks;
    for (const auto &option : tidy.getOptions().CheckOptions)
      if (option.getKey().starts_with("gpu-"))
        if (llvm::Error error = config.setCheckOption(option.getKey(), option.getValue().Value))
          return error;
    return config;
  }

  /// An error inside the function is in plain sight. One in something that it uses is not.
  static void addUnseen(Merged &merged, ArrayRef<Gap> gaps, const Config &config) {
    std::vector<const CheckInfo *> enabled = config.enabledChecks();
    auto add = [&](const Place &place, const std::string &message) {
      if (!enabled.empty())
        merged.reports.push_back(
            {.check = enabled.front()->name.str(), .place = place, .message = message});
    };
    for (const FunctionReport &function : merged.functions)
      if (function.whySkipped.starts_with("it"))
        add(function.place, "gpu-tidy skipped '" + function.name + "': " + function.whySkipped);
    for (const Gap &gap : gaps)
      add(gap.place, "gpu-tidy: " + gap.reason);
  }

  SourceLocation locationOf(const std::string &path, unsigned offset) {
    auto [entry, isNew] = starts.try_emplace(path);
    if (isNew) {
      // An editor's unsaved file need not exist on disk.
      OptionalFileEntryRef main = sources->getFileEntryRefForID(sources->getMainFileID());
      OptionalFileEntryRef file = sources->getFileManager().getOptionalFileRef(path);
      bool isMain = !file || (main && canonicalPath(main->getName()) == path);
      entry->second = sources->getLocForStartOfFile(isMain ? sources->getMainFileID()
                                                           : sources->translateFile(*file));
    }
    return entry->second.isValid() ? entry->second.getLocWithOffset(static_cast<int>(offset))
                                   : SourceLocation();
  }

  CharSourceRange rangeOf(const std::string &path, Span span) {
    return CharSourceRange::getCharRange(locationOf(path, span.begin), locationOf(path, span.end));
  }

  DiagnosticBuilder show(StringRef check, SourceLocation location, StringRef message,
                         DiagnosticIDs::Level level) {
    DiagnosticBuilder diagnostic = tidy.diag(check, location, "%0", level);
    diagnostic << message;
    return diagnostic;
  }

  void show(const Report &report, bool withFix) {
    SourceLocation location = locationOf(report.place.file, report.place.offset);
    SmallVector<FixItHint> hints;
    for (const Edit &edit : withFix ? ArrayRef(report.fix->edits) : ArrayRef<Edit>())
      hints.push_back(FixItHint::CreateReplacement(rangeOf(report.fixFile, edit.span), edit.text));
    bool isOnNote = withFix && (host().isEditor() || !report.fix->isSafe());
    // clangd would take a remark for a note of the diagnostic before it.
    bool isRemark = report.severity == Severity::Remark && !host().isEditor();
    show(report.check, location, report.message,
         isRemark ? DiagnosticIDs::Remark : DiagnosticIDs::Warning)
        << rangeOf(report.place.file,
                   {report.place.offset, report.place.offset + report.place.length})
        << (isOnNote ? ArrayRef<FixItHint>() : ArrayRef(hints));
    for (const PlacedNote &note : report.notes)
      show(report.check, locationOf(note.place.file, note.place.offset), note.message,
           DiagnosticIDs::Note);
    if (isOnNote)
      show(report.check, location, report.fixDescription(), DiagnosticIDs::Note) << hints;
  }

  tidy::ClangTidyContext &tidy;
  std::string checks = "-*";
  Preprocessor *preprocessor = nullptr;
  SourceManager *sources = nullptr;
  ParseLog log;
  std::optional<ErrorTap> tap;
  std::map<std::string, SourceLocation> starts;
};

class Adapter : public tidy::ClangTidyCheck {
public:
  Adapter(StringRef name, tidy::ClangTidyContext *context) : ClangTidyCheck(name, context) {
    // A unit's checks are made one after another, on one thread, before any of them is used.
    thread_local std::weak_ptr<SharedLint> latest;
    shared = latest.lock();
    if (!shared || shared->hasStarted())
      latest = shared = std::make_shared<SharedLint>(*context);
    shared->addCheck(name);
  }

  bool isLanguageVersionSupported(const LangOptions &language) const override {
    return language.CUDA;
  }

  void registerPPCallbacks(const SourceManager & /*sources*/, Preprocessor *preprocessor,
                           Preprocessor * /*expander*/) override {
    shared->watch(*preprocessor);
  }

  void registerMatchers(ast_matchers::MatchFinder *finder) override {
    finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }

  void check(const ast_matchers::MatchFinder::MatchResult &result) override {
    shared->run(*result.Context);
  }

private:
  std::shared_ptr<SharedLint> shared;
};

class Module : public tidy::ClangTidyModule {
public:
  void addCheckFactories(tidy::ClangTidyCheckFactories &factories) override {
    for (const CheckInfo &check : allChecks())
      factories.registerCheck<Adapter>(check.name);
  }
};

const tidy::ClangTidyModuleRegistry::Add<Module> Registration("gpu-module",
                                                              "Checks for HIP and CUDA kernels.");

} // namespace
} // namespace clang::gputidy
