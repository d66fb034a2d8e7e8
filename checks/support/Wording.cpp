#include "Wording.h"

#include "gpu-tidy/analysis/memory/Aliasing.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

namespace clang::gputidy {

std::string describe(const Access &access, const CheckContext &context) {
  const VarDecl *slice = sliceOf(access, context.facts);
  std::string name = slice ? slice->getNameAsString() : access.origin.name();
  return (access.writes ? "the store to " : "the load from ") +
         (name.empty() ? context.quote(access.spelling()) : "'" + name + "'");
}

Note noteAt(const Access &access) {
  return {access.spelling().getBeginLoc(),
          access.writes ? "the store is here" : "the load is here"};
}

std::string describe(const Distribution::Conflict &conflict, const CheckContext &context) {
  auto statement = [&](const Access &access) {
    const Stmt &whole = *context.facts.tree.statementOf(*access.at);
    return context.quote(whole) + " (line " +
           std::to_string(context.facts.context.getSourceManager().getExpansionLineNumber(
               whole.getBeginLoc())) +
           ")";
  };
  return statement(*conflict.late) + (conflict.isCertain ? " depends" : " may depend") +
         " on an earlier run of " + statement(*conflict.early);
}

std::string describeFellows(size_t count) {
  if (count == 0)
    return "";
  return ", like " + std::to_string(count) + (count == 1 ? " more field" : " more fields") +
         " of its record";
}

/// One of the type's members has the field, at any depth.
static bool nestsField(QualType type, const FieldDecl &field, bool isMember = false) {
  const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition())
    return false;
  return (isMember && declaresSameEntity(record, field.getParent())) ||
         llvm::any_of(record->bases(),
                      [&](const CXXBaseSpecifier &it) {
                        return nestsField(it.getType(), field, isMember);
                      }) ||
         llvm::any_of(record->fields(),
                      [&](const FieldDecl *it) { return nestsField(it->getType(), field, true); });
}

std::string describe(Origin origin, const SyntaxTree &tree) {
  if (!origin.field)
    return "'" + origin.name() + "'";
  const auto *method = dyn_cast<CXXMethodDecl>(origin.decl);
  QualType holder = method ? method->getFunctionObjectParameterType()
                           : origin.decl->getType().getNonReferenceType();
  bool mayBeSeveral =
      nestsField(holder->isPointerType() ? holder->getPointeeType() : holder, *origin.field) ||
      llvm::any_of(tree.nodes(), [&](const Stmt *node) {
        const auto *name = dyn_cast<DeclRefExpr>(node);
        if (!name || name->getDecl()->getCanonicalDecl() != origin.decl->getCanonicalDecl())
          return false;
        const auto *member = dyn_cast_or_null<MemberExpr>(tree.userOf(*name));
        return !member || member->getType()->getBaseElementTypeUnsafe()->isRecordType();
      });
  return mayBeSeveral ? "any '" + origin.field->getNameAsString() + "' in '" +
                            (method ? "this" : origin.decl->getNameAsString()) + "'"
                      : "'" + origin.name() + "'";
}

void assumeApart(ArrayRef<Hazard> hazards, FixBuilder &builder, FunctionFacts &facts) {
  for (const Hazard &hazard : hazards) {
    if (areCompared(hazard.read->origin, hazard.write->origin, facts))
      builder.giveUp();
    auto nameOf = [&](const Access &it) {
      const VarDecl *slice =
          hazard.read->origin == hazard.write->origin ? sliceOf(it, facts) : nullptr;
      return slice ? "'" + slice->getNameAsString() + "'" : describe(it.origin, facts.tree);
    };
    std::string a = nameOf(*hazard.read);
    std::string b = nameOf(*hazard.write);
    builder.assume(std::min(a, b) + " and " + std::max(a, b) + " never overlap");
  }
}

std::string describe(const Loop &loop, const Stmt &node, const CheckContext &context) {
  if (context.facts.loops.around(node) == &loop)
    return "the loop";
  const SourceManager &sources = context.facts.context.getSourceManager();
  return "the loop at line " +
         std::to_string(sources.getExpansionLineNumber(loop.stmt->getBeginLoc()));
}

} // namespace clang::gputidy
