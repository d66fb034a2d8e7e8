#include "MeaningRecorder.h"

#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StableHashing.h"

namespace clang::gputidy {

MeaningRecorder::MeaningRecorder(const ASTContext &context)
    : context(context), policy(context.getPrintingPolicy()) {
  // A lambda is known by its line, which fixes move.
  policy.AnonymousTagLocations = false;
}

std::uint64_t MeaningRecorder::hashOf(QualType type) {
  if (type.isNull())
    return 0;
  QualType plain = type.getCanonicalType().getUnqualifiedType();
  auto [entry, isNew] = types.try_emplace(plain.getTypePtr());
  if (isNew)
    entry->second = llvm::xxh3_64bits(plain.getAsString(policy));
  return entry->second;
}

void MeaningRecorder::add(SourceLocation at, Meaning meaning) {
  if (at.isInvalid())
    return;
  auto [file, offset] = context.getSourceManager().getDecomposedExpansionLoc(at);
  meaning.offset = offset;
  byFile[file].insert(std::move(meaning));
}

void MeaningRecorder::addName(SourceLocation at, const ValueDecl &decl) {
  // A vector is copied just as it is moved.
  if (const auto *method = dyn_cast<CXXMethodDecl>(&decl);
      method && (method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator()) &&
      (method->isTrivial() || isFromSdk(*method)))
    return;
  auto [entry, isNew] = names.try_emplace(&decl);
  if (Meaning &meaning = entry->second; isNew) {
    std::string fullName;
    llvm::raw_string_ostream out(fullName);
    if (isa<VarDecl, BindingDecl>(decl) && !decl.isDefinedOutsideFunctionOrMethod())
      meaning.declaredAt =
          context.getSourceManager().getDecomposedExpansionLoc(decl.getLocation()).second;
    else
      decl.getNameForDiagnostic(out, policy, true);
    // A variable `x` and a vector's `.x` cannot be taken for each other.
    meaning.name = (isa<FieldDecl, IndirectFieldDecl>(decl) ? "." : "") + decl.getNameAsString();
    meaning.kind = llvm::stable_hash_combine(hashOf(decl.getType()), llvm::xxh3_64bits(fullName));
    meaning.isSystems = isFromSystem(decl);
  }
  add(at, entry->second);
}

void MeaningRecorder::addExpression(const Expr &expr) {
  auto addOperator = [&](SourceLocation at, std::uint64_t operands) {
    add(at, {.kind = llvm::stable_hash_combine(hashOf(expr.getType()), operands)});
  };
  if (const auto *name = dyn_cast<DeclRefExpr>(&expr))
    addName(name->getLocation(), *name->getDecl());
  else if (const auto *member = dyn_cast<MemberExpr>(&expr))
    addName(member->getMemberLoc(), *member->getMemberDecl());
  else if (const auto *construct = dyn_cast<CXXConstructExpr>(&expr);
           construct && !construct->getConstructor()->isCopyOrMoveConstructor())
    addName(construct->getLocation(), *construct->getConstructor());
  else if (const auto *binary = dyn_cast<BinaryOperator>(&expr); binary && !binary->isCommaOp())
    addOperator(binary->getOperatorLoc(),
                llvm::stable_hash_combine(hashOf(binary->getLHS()->getType()),
                                          hashOf(binary->getRHS()->getType())));
  else if (const auto *choice = dyn_cast<ConditionalOperator>(&expr))
    addOperator(choice->getQuestionLoc(), 0);
  else if (const auto *element = dyn_cast<ArraySubscriptExpr>(&expr))
    addOperator(element->getRBracketLoc(), 0);
  else if (isa<UnaryOperator, ExplicitCastExpr>(expr))
    addOperator(expr.getExprLoc(), 0);
  else if (auto size = isa<UnaryExprOrTypeTraitExpr>(expr) ? integerConstantOf(expr, context)
                                                           : std::nullopt)
    addOperator(expr.getExprLoc(), size->getLimitedValue());
}

void MeaningRecorder::add(const SyntaxTree &tree) {
  for (const Stmt *node : tree.nodes()) {
    if (const auto *expr = dyn_cast<Expr>(node))
      addExpression(*expr);
    else if (const auto *declaration = dyn_cast<DeclStmt>(node))
      for (const Decl *decl : declaration->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl))
          addName(variable->getLocation(), *variable);
  }
}

std::vector<FileMeanings> MeaningRecorder::take(Places &places) {
  // A file that is included twice has two ids.
  std::map<std::string, std::set<Meaning>> byPath;
  for (auto &[file, meanings] : byFile)
    byPath[places.pathOf(file)].merge(meanings);
  std::vector<FileMeanings> all;
  all.reserve(byPath.size());
  for (const auto &[path, meanings] : byPath)
    all.push_back({path, {meanings.begin(), meanings.end()}});
  return all;
}

} // namespace clang::gputidy
