// nvcc takes `tile.load<4>(p)` for a template's call where the standard wants `tile.template load`.
#include "gpu-tidy/support/Wrap.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/Sema/Sema.h"

namespace clang::gputidy {

constexpr unsigned MostBasesDeep = 8;

static bool hasMemberTemplate(const Type *type, DeclarationName name, unsigned depth = 0);

static bool hasMemberTemplate(const CXXRecordDecl *record, DeclarationName name, unsigned depth) {
  if (!record || !record->hasDefinition())
    return false;
  if (auto members = record->getDefinition()->lookup(name); !members.empty())
    return llvm::any_of(members, llvm::IsaPred<FunctionTemplateDecl, ClassTemplateDecl>);
  return llvm::any_of(record->bases(), [&](const CXXBaseSpecifier &base) {
    return hasMemberTemplate(base.getType().getTypePtr(), name, depth + 1);
  });
}

/// The template itself and each specialization of it that is written out.
static SmallVector<const CXXRecordDecl *> definitionsOf(const ClassTemplateDecl &generic) {
  SmallVector<ClassTemplatePartialSpecializationDecl *> partial;
  generic.getPartialSpecializations(partial);
  SmallVector<const CXXRecordDecl *> all(partial.begin(), partial.end());
  all.push_back(generic.getTemplatedDecl());
  llvm::copy_if(generic.specializations(), std::back_inserter(all),
                [](const auto *it) { return it->isExplicitSpecialization(); });
  llvm::erase_if(all, [](const CXXRecordDecl *it) { return !it->hasDefinition(); });
  return all;
}

/// In every definition that the type may turn out to have. Of a plain `T` nothing is known, and
/// there `<` may well compare.
static bool hasMemberTemplate(const Type *type, DeclarationName name, unsigned depth) {
  if (!type || depth > MostBasesDeep)
    return false;
  const auto *instance = dyn_cast<TemplateSpecializationType>(type->getCanonicalTypeInternal());
  const auto *generic =
      instance
          ? dyn_cast_or_null<ClassTemplateDecl>(instance->getTemplateName().getAsTemplateDecl())
          : nullptr;
  if (!generic)
    return hasMemberTemplate(type->getAsCXXRecordDecl(), name, depth);
  auto definitions = definitionsOf(*generic);
  // A specialization that ends a recursion is often empty, and says nothing of the name.
  llvm::erase_if(definitions, [&](const CXXRecordDecl *it) {
    return it->bases().empty() && it->getDefinition()->lookup(name).empty();
  });
  return !definitions.empty() && llvm::all_of(definitions, [&](const CXXRecordDecl *it) {
    return hasMemberTemplate(it, name, depth);
  });
}

static const Type *ownerOf(NestedNameSpecifier qualifier, ParsedType object) {
  if (!qualifier)
    return Sema::GetTypeFromParser(object).getTypePtrOrNull();
  return qualifier.getKind() == NestedNameSpecifier::Kind::Type ? qualifier.getAsType() : nullptr;
}

GPU_TIDY_WRAP(TemplateNameKind, IsTemplate,
              "_ZN5clang4Sema14isTemplateNameEPNS_5ScopeERNS_12CXXScopeSpecEbRKNS_"
              "13UnqualifiedIdENS_9OpaquePtrINS_8QualTypeEEEbRNS8_INS_12TemplateNameEEERbb",
              Sema *sema, Scope *scope, CXXScopeSpec &qualifier, bool hasKeyword,
              const UnqualifiedId &name, ParsedType object, bool entersContext,
              Sema::TemplateTy &found, bool &isOfUnknownClass, bool isTentative) {
  TemplateNameKind kind = realIsTemplate(sema, scope, qualifier, hasKeyword, name, object,
                                         entersContext, found, isOfUnknownClass, isTentative);
  if (kind != TNK_Non_template || !isOfUnknownClass || hasKeyword || !sema->getLangOpts().CUDA ||
      name.getKind() != UnqualifiedIdKind::IK_Identifier ||
      !hasMemberTemplate(ownerOf(qualifier.getScopeRep(), object), name.Identifier))
    return kind;
  found = Sema::TemplateTy::make(
      sema->Context.getDependentTemplateName({qualifier.getScopeRep(), name.Identifier, false}));
  return TNK_Dependent_template_name;
}

} // namespace clang::gputidy
