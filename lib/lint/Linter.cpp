#include "gpu-tidy/lint/Linter.h"

#include "Advice.h"
#include "Declarations.h"
#include "EqualInstances.h"
#include "Gaps.h"
#include "LostKernels.h"
#include "ParseTrust.h"
#include "Places.h"
#include "UserCode.h"
#include "gpu-tidy/checks/CheckContext.h"
#include "gpu-tidy/checks/Explain.h"
#include "gpu-tidy/patterns/Hazards.h"
#include "gpu-tidy/program/BlockSizes.h"
#include "gpu-tidy/support/Files.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "LineNumbers.h"
#include "MeaningRecorder.h"
#include "clang-tidy/NoLintDirectiveHandler.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Tooling/Core/Diagnostic.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <chrono>

namespace clang::gputidy {
namespace {

std::string nameOf(const FunctionDecl &function) {
  return asWritten(outsideLambdas(function)).getNameAsString();
}

std::string instanceNameOf(const FunctionDecl &function) {
  const FunctionDecl &outer = outermostFunction(function);
  const FunctionDecl &named = outer.isTemplateInstantiation() ? outer : function;
  std::string name;
  llvm::raw_string_ostream out(name);
  if (named.isTemplateInstantiation())
    named.getNameForDiagnostic(out, function.getASTContext().getPrintingPolicy(),
                               isa<CXXMethodDecl>(named) && !isLambdaCallOperator(&named));
  return name;
}

std::string describe(FunctionFacts::Refusal refusal, const FunctionDecl &function) {
  if (refusal == FunctionFacts::Refusal::TooLarge)
    return llvm::formatv(
        "it is past the limit of {0} {1} or {2} {3}; split it into smaller statements or functions",
        FunctionFacts::Nesting.most, FunctionFacts::Nesting.what, FunctionFacts::Nodes.most,
        FunctionFacts::Nodes.what);
  return function.isDependentContext()
             ? "its control flow depends on template arguments; lint a file that instantiates it"
             : "Clang cannot build its control-flow graph; move unusual statements to a helper";
}

/// clang-tidy may have parsed the host side, or for a processor that Clang does not know.
Target targetOf(const LintRequest &request) {
  const TargetOptions &parsedFor = request.context.getTargetInfo().getTargetOpts();
  return resolveTarget(parsedFor.CPU, request.dialect,
                       llvm::is_contained(parsedFor.Features, "+wavefrontsize64"));
}

std::vector<std::string> processorsOf(const LintRequest &request) {
  std::string list;
  if (const MacroInfo *others = request.preprocessor.getMacroInfo(
          request.preprocessor.getIdentifierInfo(OtherTargetsMacro)))
    for (const Token &token : others->tokens())
      list += request.preprocessor.getSpelling(token);
  list += request.context.getTargetInfo().getTargetOpts().CPU;
  auto names = llvm::split(list, '+');
  return {names.begin(), names.end()};
}

/// PTX has dots in its instructions, as in `mov.u32`, where AMD has underscores.
bool isPtx(const Stmt *node) {
  const auto *assembly = dyn_cast<GCCAsmStmt>(node);
  std::string text = assembly ? assembly->getAsmString() : "";
  return StringRef(text).ltrim("{ \t\n").drop_while(llvm::isAlpha).starts_with(".") &&
         !StringRef(text).ltrim().starts_with(".");
}

/// Moving one of a race's accesses would lose the order that its barrier is to keep.
void leaveRacesInPlace(MutableArrayRef<Report> reports) {
  for (const Report &race : reports)
    if (!race.race.missing.empty() && race.severity == Severity::Warning)
      for (Report &other : reports)
        if (other.fix && !other.isBug() && other.fix->effect != Fix::Effect::RemovesConflicts &&
            other.fixFile == race.place.file &&
            llvm::any_of(std::array{race.place.offset, race.notes.front().place.offset},
                         [&](unsigned at) { return other.fix->scope.contains({at, at}); }))
          other.fix.reset();
}

class Linter {
public:
  explicit Linter(const LintRequest &request)
      : request(request), sources(request.context.getSourceManager()),
        places(sources, request.context.getLangOpts()),
        trust(request.roots, request.preprocessor, request.log),
        program([this](const FunctionDecl &it) { return trust.problemWith(it).empty(); }),
        threads(program, targetOf(request)), checks(request.config.enabledChecks()),
        settings{request.config.checkOptions, request.dialect, processorsOf(request)} {}

  UnitReport run() {
    unit.seconds.resize(allChecks().size() + 1);
    std::vector<const FunctionDecl *> functions = code.deviceFunctions();
    llvm::erase_if(functions, [&](const FunctionDecl *it) { return isPartOfUntrusted(*it); });
    llvm::for_each(functions, [&](const FunctionDecl *it) { addToSearches(*it); });
    lintAll(functions);
    keepLineNumbers(functions);
    keepWhatHostsRun(functions);
    if (request.recordsMeanings)
      recordMeanings(functions);
    if (!request.log.errors.empty()) {
      addLostKernels();
      unit.unsetSwitches = findUnsetSwitches(request);
    }

    unit.gaps = findGaps(request, code, trust, program, places);
    unit.hasPtx = llvm::any_of(functions, [&](const FunctionDecl *it) {
      return request.dialect == Dialect::Cuda && llvm::any_of(program.trees.of(*it).nodes(), isPtx);
    });
    unit.files = request.log.userFiles(sources);
    unit.missingIncludes = request.log.missingIncludes;
    for (const ParseLog::Error &error : request.log.errors)
      unit.compileErrors.push_back(error.message);
    for (const tooling::Diagnostic &error : noLintErrors)
      unit.failures.push_back(displayPath(error.Message.FilePath) + ": " + error.Message.Message);
    charge(unit.seconds.back());
    return std::move(unit);
  }

private:
  const std::string &target() const { return request.context.getTargetInfo().getTargetOpts().CPU; }

  /// A launched lambda or functor stands for the library's kernel.
  std::vector<std::string> kernelNamesOf(const FunctionDecl &function) {
    std::set<std::string> names;
    llvm::SetVector<const FunctionDecl *> users;
    users.insert(&function);
    for (size_t next = 0; next < users.size(); ++next) {
      const FunctionDecl &user = *users[next];
      const auto *functor = dyn_cast<CXXRecordDecl>(user.getDeclContext());
      if (code.isKernelOfUser(user))
        names.insert(functor && !functor->isLambda() && !isKernel(user) ? functor->getNameAsString()
                                                                        : nameOf(user));
      else
        for (const Call &call : program.calls.callsTo(user))
          users.insert(call.caller);
    }
    return {names.begin(), names.end()};
  }

  /// Adds the time since the last call.
  void charge(double &account) {
    auto now = std::chrono::steady_clock::now();
    account += std::chrono::duration<double>(now - std::exchange(lastCharged, now)).count();
  }

  /// A lambda depends on the variables around it, and is listed with the function that has them.
  bool isPartOfUntrusted(const FunctionDecl &function) {
    const FunctionDecl &outer = outermostFunction(function);
    return &outer != &function && isDeviceCode(outer) && !trust.problemWith(outer).empty();
  }

  /// What a `constexpr` function names may never be picked.
  bool isHandedOut(const FunctionDecl &function) const {
    return llvm::any_of(program.calls.takersOf(function),
                        [](const FunctionDecl *taker) { return !taker || !taker->isConstexpr(); });
  }

  /// A header's helpers that nothing uses wait for the file that does use them.
  void addToSearches(const FunctionDecl &function) {
    if (function.isDependentContext() || !trust.problemWith(function).empty())
      return;
    if (code.isKernelOfUser(function))
      hazards.addKernel(function);
    else if (program.calls.callsTo(function).empty() && !isa<CXXMethodDecl>(function) &&
             (sources.isInMainFile(function.getLocation()) || isHandedOut(function)))
      hazards.addHelper(function);
  }

  /// Each kernel is followed by its helpers, whose checks need its facts, so few are kept at once.
  void lintAll(ArrayRef<const FunctionDecl *> functions) {
    unit.functions.resize(functions.size());
    llvm::DenseMap<const FunctionDecl *, FunctionReport *> waiting;
    for (auto [function, report] : llvm::zip(functions, unit.functions))
      waiting[function] = &report;
    std::vector<const FunctionDecl *> roots = functions;
    std::ranges::stable_partition(roots,
                                  [&](const FunctionDecl *it) { return code.isKernelOfUser(*it); });
    for (const FunctionDecl *root : roots) {
      for (SmallVector<const FunctionDecl *> pending = {root}; !pending.empty();) {
        const FunctionDecl *function = pending.pop_back_val();
        if (FunctionReport *report = waiting.lookup(function); waiting.erase(function)) {
          lintFunction(*function, *report);
          for (const Stmt *call : program.trees.of(*function).calls())
            pending.push_back(CallSite::of(*call)->callee);
        }
      }
      if (program.facts.isFull()) {
        work.forget();
        threads.forget();
        program.facts.forget();
      }
    }
  }

  void lintFunction(const FunctionDecl &function, FunctionReport &report) {
    report = {.place = places.of(asWritten(function).getLocation()),
              .name = nameOf(function),
              .instance = instanceNameOf(function),
              .target = target(),
              .isKernel = code.isKernelOfUser(function),
              .isPattern = function.isDependentContext()};
    if (std::string problem = trust.problemWith(function); !problem.empty())
      report.whySkipped = withAdvice(problem, request.log);
    else if (const FunctionReport *equal = equalInstanceOf(function, report))
      std::tie(report.reports, report.drafts, report.loops, report.facts, report.whySkipped) =
          std::tie(equal->reports, equal->drafts, equal->loops, equal->facts, equal->whySkipped);
    else
      analyse(function, report);
    if (request.listsKernels && report.isKernel && !report.isPattern)
      report.compiled = kernelsHolding(function);
    if (report.isKernel)
      kernelRanges.push_back(asWritten(function).getSourceRange());
  }

  void analyse(const FunctionDecl &function, FunctionReport &report) {
    LimitLog limits;
    auto analysed = program.facts.analyse(function);
    if (const auto *refusal = std::get_if<FunctionFacts::Refusal>(&analysed)) {
      report.whySkipped = describe(*refusal, function);
      return;
    }
    CheckContext context(*std::get<FunctionFacts *>(analysed), threads, hazards, work, text,
                         settings);
    if (request.explainsLoops)
      report.loops = explainLoops(context);
    runChecks(context, report);
    leaveRacesInPlace(report.reports);
    if (request.dumpsFacts)
      report.facts = dumpFacts(context, limits);
  }

  /// An earlier report that holds for this function too. Otherwise `own` will serve later ones.
  const FunctionReport *equalInstanceOf(const FunctionDecl &function, const FunctionReport &own) {
    auto key = instanceKeyOf(function, program);
    const FunctionReport *first =
        key ? instances.try_emplace(std::move(*key), &own).first->second : &own;
    return first == &own ? nullptr : first;
  }

  bool isSuppressed(const Finding &finding, StringRef check) {
    DiagnosticStorage storage;
    Diagnostic diagnostic(&request.context.getDiagnostics(), finding.range.getBegin(), 0, storage,
                          "");
    return noLint.shouldSuppress(DiagnosticsEngine::Warning, diagnostic, check, noLintErrors, true,
                                 true);
  }

  void locate(Report &report, SourceLocation location, FunctionFacts &facts) {
    for (const Loop &loop : llvm::reverse(facts.loops.all()))
      if (sources.isPointWithin(location, loop.stmt->getBeginLoc(), loop.stmt->getEndLoc()))
        report.loops.push_back(places.of(loop.stmt->getBeginLoc()));
    report.kernels = kernelsHolding(facts.function);
  }

  std::vector<KernelUse> kernelsHolding(const FunctionDecl &function) {
    std::vector<KernelUse> uses;
    for (const FunctionDecl *kernel : program.calls.kernelsUsing(function)) {
      if (!trust.problemWith(*kernel).empty())
        continue;
      auto [entry, isNew] = kernelUses.try_emplace(kernel);
      if (isNew) {
        const FunctionDecl &named = code.isLibrarys(kernel->getLocation()) ? function : *kernel;
        std::string instance = instanceNameOf(named);
        entry->second = {request.measuredUnit.str(), symbolOf(*kernel),
                         instance.empty() ? nameOf(named) : instance,
                         launchSizesOf(*kernel, program)};
      }
      uses.push_back(entry->second);
    }
    llvm::sort(uses);
    return uses;
  }

  void runChecks(CheckContext &context, FunctionReport &function) {
    std::optional<std::vector<std::string>> kernelNames;
    for (const CheckInfo *check : checks) {
      if (check->needsFigures &&
          (!request.listsKernels || !function.isKernel || function.isPattern))
        continue;
      charge(unit.seconds.back());
      std::vector<Finding> findings = context.run(*check);
      charge(unit.seconds[check - allChecks().begin()]);
      for (Finding &finding : findings) {
        if (isSuppressed(finding, check->name))
          continue;
        if (!kernelNames)
          kernelNames = kernelNamesOf(context.facts.function);
        Report &report = (check->needsFigures ? function.drafts : function.reports)
                             .emplace_back(Report{
                                 .check = check->name.str(),
                                 .category = check->category,
                                 .checkOrder = static_cast<unsigned>(check - allChecks().begin()),
                                 .severity = finding.severity,
                                 .isError = finding.severity == Severity::Warning &&
                                            request.config.treatsAsError(check->name),
                                 .place = places.of(finding.range),
                                 .spellingOffset = sources.getFileOffset(
                                     sources.getSpellingLoc(finding.range.getBegin())),
                                 .function = function.name,
                                 .message = std::move(finding.message),
                                 .variant = std::move(finding.variant),
                                 .needsAllInstances = finding.needsAllInstances,
                                 .fix = std::move(finding.fix),
                                 .fixFile = places.pathOf(context.source.file()),
                                 .kernelNames = *kernelNames,
                                 .targets = {target()},
                                 .predicted = finding.severity,
                                 .waste = context.wasteOf(finding),
                                 .wave = std::move(finding.wave),
                                 .race = std::move(finding.race)});
        if (report.fix && !request.measuredUnit.empty() && !check->needsFigures)
          locate(report, finding.hotSpot(), context.facts);
        for (Note &note : finding.notes)
          report.notes.push_back({places.of(note.location), std::move(note.message)});
      }
    }
  }

  /// Drops the fixes that could change a line number which some function computes with.
  void keepLineNumbers(ArrayRef<const FunctionDecl *> functions) {
    std::map<std::string, unsigned> lastUses;
    llvm::DenseSet<SourceLocation> seen;
    for (const FunctionDecl *function : functions)
      if (seen.insert(function->getBody()->getBeginLoc()).second)
        for (SourceLocation use : lineNumbersIn(program.trees.of(*function), request.context)) {
          Place place = places.of(use);
          lastUses[place.file] = std::max(lastUses[place.file], place.offset + 1);
        }
    for (FunctionReport &function : unit.functions)
      for (Report &report : function.reports)
        if (report.fix && report.fix->scope.begin < lastUses[report.fixFile])
          report.fix.reset();
  }

  /// Drops the fixes in a lambda that has an instantiation for the host alone, which is not linted.
  void keepWhatHostsRun(ArrayRef<const FunctionDecl *> functions) {
    llvm::DenseSet<SourceLocation> bodies;
    for (const FunctionDecl *function : code.functions())
      if (!function->isDependentContext() && !code.runsOnDevice(*function))
        bodies.insert(function->getBody()->getBeginLoc());
    for (auto [function, report] : llvm::zip(functions, unit.functions))
      if (bodies.contains(function->getBody()->getBeginLoc()))
        for (Report &finding : report.reports)
          finding.fix.reset();
  }

  void recordMeanings(ArrayRef<const FunctionDecl *> functions) {
    MeaningRecorder recorder(request.context);
    for (auto [function, report] : llvm::zip(functions, unit.functions))
      if (report.whySkipped.empty())
        recorder.add(program.trees.of(*function));
    unit.meanings = recorder.take(places);
  }

  void addLostKernels() {
    for (auto [keyword, name] : findLostKernels(request.log, kernelRanges, request.context))
      if (!code.isLibrarys(keyword))
        unit.functions.push_back(
            {.place = places.of(name.getLocation()),
             .name = name.getRawIdentifier().str(),
             .target = target(),
             .isKernel = true,
             .whySkipped = withAdvice(trust.problemAfter(keyword), request.log)});
  }

  std::chrono::steady_clock::time_point lastCharged = std::chrono::steady_clock::now();
  const LintRequest &request;
  const SourceManager &sources;
  Places places;
  UnitText text{request.preprocessor};
  ParseTrust trust;
  Program program;
  UserCode code{request, places, program};
  Threads threads;
  Hazards hazards{program, threads.target, request.dumpsFacts};
  WorkProfiles work{threads};
  std::vector<const CheckInfo *> checks;
  CheckSettings settings;
  tidy::NoLintDirectiveHandler noLint;
  SmallVector<tooling::Diagnostic, 1> noLintErrors;
  std::vector<SourceRange> kernelRanges;
  std::map<const FunctionDecl *, KernelUse> kernelUses;
  std::map<llvm::FoldingSetNodeID, const FunctionReport *> instances;
  UnitReport unit;
};

} // namespace

UnitReport lint(const LintRequest &request) { return Linter(request).run(); }

} // namespace clang::gputidy
