#include "Gaps.h"

#include "Advice.h"
#include "Declarations.h"
#include "LostKernels.h"
#include "LostLaunches.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/ASTLambda.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Regex.h"

namespace clang::gputidy {
namespace {

/// Such as `KOKKOS_LAMBDA` or `AMREX_GPU_DEVICE`.
bool isNamedLikeDeviceMark(StringRef name) {
  return name == name.upper() &&
         llvm::any_of(ArrayRef<StringRef>{"_LAMBDA", "_DEVICE", "_FUNCTION", "_HD", "_KERNEL"},
                      [&](StringRef it) { return name.ends_with(it); });
}

class GapFinder {
public:
  GapFinder(const LintRequest &request, UserCode &code, ParseTrust &trust, Program &program,
            Places &places)
      : log(request.log), preprocessor(request.preprocessor), context(request.context),
        sources(context.getSourceManager()), code(code), trust(trust), program(program),
        places(places) {}

  std::vector<Gap> run() {
    addTemplates();
    for (SourceRange range : log.inactive)
      if (code.isInProject(range.getBegin()))
        addInactive(range);
    if (!log.errors.empty())
      addUnlaunchedLambdas();
    return std::move(gaps);
  }

private:
  void add(Gap::Kind kind, SourceLocation location, StringRef subject, const Twine &reason) {
    gaps.push_back({kind, places.of(location), subject.str(), reason.str()});
  }

  void addTemplates() {
    llvm::DenseSet<const FunctionDecl *> instantiated;
    for (const FunctionDecl *function : code.functions())
      if (function->isTemplateInstantiation())
        instantiated.insert(&asWritten(*function));
    LostLaunches lost(log, code, trust, program.trees, sources);
    for (const FunctionDecl *kernel : code.functions()) {
      if (!isKernel(*kernel) || !kernel->isDependentContext() ||
          !code.isInProject(kernel->getLocation()) || !trust.problemWith(*kernel).empty())
        continue;
      std::string name = kernel->getNameAsString();
      if (std::string cause = lost.causeFor(*kernel); !cause.empty())
        add(Gap::Kind::LostLaunch, kernel->getLocation(), name,
            Twine(instantiated.contains(kernel) ? "some" : "the") + " instantiations of '" + name +
                "' were not seen, as code that launches it did not parse: " +
                withAdvice(cause, log));
      else if (!instantiated.contains(kernel))
        add(Gap::Kind::Uninstantiated, kernel->getLocation(), name,
            "nothing here instantiates '" + name +
                "', so it was checked only for what holds with any arguments. Lint a file that "
                "launches it");
    }
  }

  /// A body with nothing to check, which stands in for one that this parse has.
  bool isStub(const Token &name) {
    StringRef rest = sources.getCharacterData(name.getLocation());
    StringRef body = rest.split('{').second.split('}').first;
    return body.find_first_of("[={,") == StringRef::npos && body.count(';') <= 1 &&
           llvm::any_of(code.functions(), [&](const FunctionDecl *it) {
             return it->getIdentifier() && it->getName() == name.getRawIdentifier();
           });
  }

  static std::string advice(StringRef directive) {
    return ", at '" + directive.str() +
           "'. Lint again with the macro, or the target, that it needs";
  }

  ArrayRef<Token> expansionOf(StringRef name) {
    const MacroInfo *macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name));
    return macro ? macro->tokens() : ArrayRef<Token>();
  }

  bool standsForKernel(StringRef name) {
    return name == "__global__" || llvm::any_of(expansionOf(name), [](const Token &it) {
             return it.is(tok::identifier) && it.getIdentifierInfo()->isStr("__global__");
           });
  }

  bool definesKernel(StringRef name) {
    return llvm::any_of(expansionOf(name), [](const Token &it) { return it.is(tok::l_brace); });
  }

  /// A kernel whose whole body is under one `#if`.
  void addEmptiedKernel(SourceRange range, StringRef text, StringRef directive) {
    for (const FunctionDecl *kernel : program.calls.kernels())
      if (const auto *body = dyn_cast_or_null<CompoundStmt>(kernel->getBody());
          body && body->body_empty() && body->getSourceRange().fullyContains(range) &&
          text.contains(';'))
        add(Gap::Kind::InactiveCode, body->getBeginLoc(), kernel->getNameAsString(),
            "the preprocessor left out the body of '" + kernel->getNameAsString() + "'" +
                advice(directive));
  }

  void addInactive(SourceRange range) {
    auto [file, begin] = sources.getDecomposedLoc(range.getBegin());
    StringRef whole = sources.getBufferData(file);
    StringRef text = whole.slice(begin, sources.getFileOffset(range.getEnd()));
    StringRef directive = text.take_until([](char c) { return c == '\n' || c == '\r'; });
    directive = directive.split("//").first.split("/*").first.trim();
    // No build has the code under `#if 0`.
    if (directive.drop_front().ltrim() == "if 0")
      return;
    addEmptiedKernel(range, text, directive);
    Lexer lexer(sources.getLocForStartOfFile(file), context.getLangOpts(), whole.begin(),
                text.begin(), whole.end());
    bool isInDirective = false;
    for (Token token; !lexer.LexFromRawLexer(token) && lexer.getBufferLocation() < text.end();) {
      if (token.isAtStartOfLine())
        isInDirective = token.is(tok::hash);
      if (isInDirective || !token.is(tok::raw_identifier) ||
          !standsForKernel(token.getRawIdentifier()))
        continue;
      if (definesKernel(token.getRawIdentifier()))
        add(Gap::Kind::InactiveCode, token.getLocation(), token.getRawIdentifier(),
            "the preprocessor left out the kernel that '" + token.getRawIdentifier() + "' defines" +
                advice(directive));
      if (auto name = definitionAfter(token.getLocation(), context);
          !definesKernel(token.getRawIdentifier()) && name &&
          name->getLocation() < range.getEnd() && !isStub(*name))
        add(Gap::Kind::InactiveCode, name->getLocation(), name->getRawIdentifier(),
            "the preprocessor left out '" + name->getRawIdentifier() + "'" + advice(directive));
    }
  }

  /// The marks of lambdas in host code that did not parse, unless a kernel runs them all the same.
  std::vector<SourceLocation> marksOfUnlaunchedLambdas() {
    std::vector<SourceRange> launched;
    std::vector<SourceRange> broken;
    for (const FunctionDecl *function : code.functions()) {
      SourceRange range = sources.getExpansionRange(function->getSourceRange()).getAsRange();
      if (isLambdaCallOperator(function) && program.calls.runsInKernel(*function))
        launched.emplace_back(
            sources.getExpansionLoc(cast<CXXMethodDecl>(function)->getParent()->getBeginLoc()),
            range.getEnd());
      else if (isHostCode(*function) && !trust.problemWith(*function).empty())
        broken.push_back(range);
    }
    auto holds = [](ArrayRef<SourceRange> ranges, SourceLocation at) {
      return llvm::any_of(ranges, [&](SourceRange it) { return it.fullyContains(at); });
    };
    std::vector<SourceLocation> marks;
    for (SourceLocation keyword : log.deviceKeywords)
      if (SourceLocation at = sources.getExpansionLoc(keyword);
          holds(broken, at) && !holds(launched, at))
        marks.push_back(at);
    return marks;
  }

  void addUnlaunchedLambdas() {
    std::vector<SourceLocation> marks = marksOfUnlaunchedLambdas();
    for (auto [name, location] : log.names)
      if (!log.missingIncludes.empty() && isNamedLikeDeviceMark(name->getName()) &&
          !trust.errorAround(location).empty())
        marks.push_back(sources.getExpansionLoc(location));
    std::map<FileID, std::set<SourceLocation>> byFile;
    for (SourceLocation mark : marks)
      if (code.isInProject(mark))
        byFile[sources.getFileID(mark)].insert(mark);
    for (const auto &[file, inFile] : byFile) {
      SourceLocation first = *inFile.begin();
      std::string what = inFile.size() == 1 ? "this lambda or function was"
                                            : "this and " + std::to_string(inFile.size() - 1) +
                                                  " more lambdas or functions were";
      if (log.missingIncludes.empty())
        add(Gap::Kind::LostLaunch, first, "",
            what + " not seen in a kernel, as the code around did not parse: " +
                withAdvice(trust.problemAfter(first), log));
      else
        add(Gap::Kind::MissingLibrary, first, "",
            what + " not seen as a kernel's code. " + adviceOnIncludes(log));
    }
  }

  const ParseLog &log;
  Preprocessor &preprocessor;
  const ASTContext &context;
  const SourceManager &sources;
  UserCode &code;
  ParseTrust &trust;
  Program &program;
  Places &places;
  std::vector<Gap> gaps;
};

} // namespace

std::vector<std::string> findUnsetSwitches(const LintRequest &request) {
  static const llvm::Regex named(
      "[ (]((([A-Z0-9]+_)*(HAVE|HAS|USE|WITH|ENABLE)_)?(CUDA|HIP|ROCM|GPU))([^_[:alnum:]]|$)");
  std::set<std::string> names;
  for (SourceRange range : request.log.inactive) {
    const char *text = request.context.getSourceManager().getCharacterData(range.getBegin());
    SmallVector<StringRef> parts;
    if (!named.match(StringRef(text, std::strcspn(text, "\r\n")), &parts))
      continue;
    StringRef name = parts[1];
    if (!request.preprocessor.isMacroDefined(name))
      names.insert(name.str());
  }
  return {names.begin(), names.end()};
}

std::vector<Gap> findGaps(const LintRequest &request, UserCode &code, ParseTrust &trust,
                          Program &program, Places &places) {
  return GapFinder(request, code, trust, program, places).run();
}

} // namespace clang::gputidy
