#include "ParseTrust.h"

#include "Declarations.h"
#include "gpu-tidy/rewrite/Source.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Path.h"

namespace clang::gputidy {
namespace {

/// What one declaration refers to, and which of its names the AST accounts for.
class UseCollector : public ConstDynamicRecursiveASTVisitor {
public:
  explicit UseCollector(const SourceManager &sources) : sources(sources) {}

  llvm::SetVector<const Decl *> used;
  llvm::DenseSet<SourceLocation> explained;
  bool hasBrokenCode = false;

  bool VisitNamedDecl(const NamedDecl *decl) override {
    hasBrokenCode |= decl->isInvalidDecl();
    if (const auto *value = dyn_cast<ValueDecl>(decl))
      useType(value->getType());
    return use(nullptr, decl->getLocation());
  }
  bool VisitExpr(const Expr *expr) override {
    hasBrokenCode |= expr->containsErrors();
    return true;
  }
  bool VisitDeclRefExpr(const DeclRefExpr *name) override {
    return use(name->getDecl(), name->getLocation());
  }
  bool VisitMemberExpr(const MemberExpr *member) override {
    return use(member->getMemberDecl(), member->getMemberLoc());
  }
  bool VisitCXXConstructExpr(const CXXConstructExpr *construct) override {
    return use(construct->getConstructor(), {});
  }
  bool VisitOverloadExpr(const OverloadExpr *name) override {
    return use(nullptr, name->getNameLoc());
  }
  bool VisitMSPropertyRefExpr(const MSPropertyRefExpr *member) override {
    return use(nullptr, member->getMemberLoc());
  }
  bool VisitCXXDependentScopeMemberExpr(const CXXDependentScopeMemberExpr *member) override {
    return use(nullptr, member->getMemberLoc());
  }
  bool VisitDependentScopeDeclRefExpr(const DependentScopeDeclRefExpr *name) override {
    return use(nullptr, name->getLocation());
  }
  bool VisitSubstNonTypeTemplateParmExpr(const SubstNonTypeTemplateParmExpr *name) override {
    return use(nullptr, name->getNameLoc());
  }
  bool VisitTypeLoc(TypeLoc type) override {
    useType(type.getType());
    return use(nullptr, type.getBeginLoc()) && use(nullptr, type.getEndLoc());
  }

private:
  bool use(const Decl *decl, SourceLocation at) {
    if (decl)
      used.insert(isa<EnumConstantDecl>(decl) ? cast<Decl>(decl->getDeclContext()) : decl);
    if (at.isValid())
      explained.insert(sources.getSpellingLoc(at));
    return true;
  }

  void useType(QualType type) {
    if (type.isNull())
      return;
    if (const auto *alias = type->getAs<TypedefType>())
      used.insert(alias->getDecl());
    if (const TagDecl *tag = type->getAsTagDecl())
      used.insert(tag);
  }

  const SourceManager &sources;
};

bool isInstantiation(const Decl &decl) {
  const auto *function = dyn_cast<FunctionDecl>(&decl);
  return function && function->isTemplateInstantiation();
}

std::string quoted(const Decl &decl) {
  const auto *named = dyn_cast<NamedDecl>(&decl);
  return named && named->getDeclName() ? "'" + named->getNameAsString() + "'" : "an unnamed type";
}

} // namespace

ParseTrust::ParseTrust(ArrayRef<const Decl *> roots, Preprocessor &preprocessor,
                       const ParseLog &log)
    : preprocessor(preprocessor), sources(preprocessor.getSourceManager()) {
  for (const ParseLog::Error &error : log.errors)
    if (error.location.isValid()) {
      errors.try_emplace(sources.getDecomposedExpansionLoc(error.location), &error);
      hasSystemErrors |= sources.isInSystemHeader(error.location);
    }
  if (errors.empty())
    return;
  SmallVector<const Decl *> suspects(llvm::make_filter_range(
      roots, [&](const Decl *root) { return hasSystemErrors || !isFromSystem(*root); }));
  forEachDeclaration(suspects, log, [&](const Decl &decl) {
    StringRef name = identifierOf(dyn_cast<NamedDecl>(&decl));
    if (decl.isInvalidDecl() && !name.empty() && !decl.getParentFunctionOrMethod() &&
        !isa<ParmVarDecl>(decl) && !isInstantiation(decl))
      invalidNames.try_emplace(name, &decl);
  });
}

std::string ParseTrust::describe(const ParseLog::Error &error) const {
  PresumedLoc place = sources.getPresumedLoc(sources.getExpansionLoc(error.location));
  return (llvm::sys::path::filename(place.getFilename()) + ":" + Twine(place.getLine()) + ": " +
          error.message)
      .str();
}

std::string ParseTrust::problemAfter(SourceLocation location) const {
  auto place = sources.getDecomposedExpansionLoc(location);
  auto next = errors.lower_bound(place);
  if (next == errors.end() || next->first.first != place.first)
    next = llvm::min_element(errors, llvm::less_second());
  return describe(*next->second);
}

std::string ParseTrust::errorAround(SourceLocation location) const {
  auto [file, offset] = sources.getDecomposedExpansionLoc(location);
  StringRef text = sources.getBufferData(file);
  auto first = errors.lower_bound({file, text.rfind('\n', offset) + 1});
  return first != errors.end() && first->first.first == file &&
                 first->first.second <= text.find(';', offset)
             ? describe(*first->second)
             : "";
}

std::string ParseTrust::errorIn(const Decl &decl) const {
  auto bounds = [&](const Decl &it) {
    const auto *function = dyn_cast<FunctionDecl>(&it);
    const Decl *written = function ? &asWritten(*function) : &it;
    if (const TemplateDecl *generic = written->getDescribedTemplate())
      written = generic;
    CharSourceRange range = sources.getExpansionRange(written->getSourceRange());
    return std::pair(sources.getDecomposedLoc(range.getBegin()),
                     sources.getDecomposedLoc(range.getEnd()));
  };
  if (decl.getSourceRange().isInvalid())
    return "";
  auto [begin, end] = bounds(decl);
  // The error that Clang gave first is the cause; later ones often just follow from it.
  const ParseLog::Error *first = nullptr;
  for (auto error = errors.lower_bound(begin); error != errors.end() && error->first <= end;
       ++error) {
    // A class is none the worse for an error in one of its methods.
    const auto *record = dyn_cast<CXXRecordDecl>(&decl);
    if (record && llvm::any_of(record->decls(), [&](const Decl *member) {
          const FunctionDecl *method = member->getAsFunction();
          return method && !method->isImplicit() && bounds(*method).first <= error->first &&
                 error->first <= bounds(*method).second;
        }))
      continue;
    first = first ? std::min(first, error->second) : error->second;
  }
  return first ? describe(*first) : "";
}

/// A statement that names an invalid declaration can vanish without an error of its own.
std::string ParseTrust::droppedUseIn(const FunctionDecl &function,
                                     const llvm::DenseSet<SourceLocation> &explained) {
  if (invalidNames.empty() || !function.getBody())
    return "";
  UnitText text(preprocessor);
  Source source(function, text);
  SourceLocation start = sources.getLocForStartOfFile(source.file());
  SmallVector<std::pair<StringRef, SourceLocation>> names;
  for (const RawToken &token :
       source.tokensIn(source.expansionOf(function.getBody()->getSourceRange())))
    if (token.kind == tok::raw_identifier)
      names.emplace_back(source.text(token.span),
                         start.getLocWithOffset(static_cast<int>(token.span.begin)));
  llvm::SmallPtrSet<const MacroInfo *, 8> expanded;
  SourceLocation end = sources.getExpansionLoc(function.getBody()->getEndLoc());
  while (!names.empty()) {
    auto [name, location] = names.pop_back_val();
    if (const Decl *invalid = invalidNames.lookup(name); invalid && !explained.contains(location))
      return "it uses " + quoted(*invalid) + " (" + problemAfter(invalid->getBeginLoc()) + ")";
    const MacroInfo *macro = macroAt(preprocessor, *preprocessor.getIdentifierInfo(name), end);
    if (macro && expanded.insert(macro).second)
      for (const Token &token : macro->tokens())
        if (token.is(tok::identifier) && macro->getParameterNum(token.getIdentifierInfo()) < 0)
          names.emplace_back(token.getIdentifierInfo()->getName(), token.getLocation());
  }
  return "";
}

std::string ParseTrust::findProblem(const Decl &decl) {
  if (std::string error = errorIn(decl); !error.empty())
    return error;
  if (decl.isInvalidDecl())
    return problemAfter(decl.getBeginLoc());
  if (isFromSystem(decl) && !hasSystemErrors && !isInstantiation(decl))
    return "";

  UseCollector uses(sources);
  const auto *function = dyn_cast<FunctionDecl>(&decl);
  if (const auto *record = dyn_cast<CXXRecordDecl>(&decl)) {
    uses.used.insert_range(record->fields());
    if (record->hasDefinition())
      for (const CXXBaseSpecifier &base : record->bases())
        uses.TraverseTypeLoc(base.getTypeSourceInfo()->getTypeLoc());
  } else {
    uses.ShouldVisitTemplateInstantiations = function && isInstantiation(decl);
    uses.TraverseDecl(&decl);
  }
  if (function && &asWritten(*function) != function)
    uses.used.insert(&asWritten(*function));
  else if (std::string dropped = function ? droppedUseIn(*function, uses.explained) : "";
           !dropped.empty())
    return dropped;
  for (const Decl *other : uses.used) {
    const auto *callee = dyn_cast<FunctionDecl>(other);
    std::string problem =
        problemWith(callee && callee->getDefinition() ? *callee->getDefinition() : *other);
    if (!problem.empty())
      return StringRef(problem).starts_with("it uses") ||
                     (function && other == &asWritten(*function))
                 ? problem
                 : "it uses " + quoted(*other) + " (" + problem + ")";
  }
  return uses.hasBrokenCode ? problemAfter(decl.getBeginLoc()) : "";
}

std::string ParseTrust::problemWith(const Decl &decl) {
  if (errors.empty())
    return "";
  if (auto [entry, isNew] = problems.try_emplace(&decl); !isNew)
    return entry->second;
  std::string problem = findProblem(decl);
  return problems[&decl] = problem;
}

} // namespace clang::gputidy
