#include "gpu-tidy/rewrite/BuildVariants.h"

#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/MacroInfo.h"

namespace clang::gputidy {

static bool namesTarget(StringRef name) {
  return name == "warpSize" || name.starts_with("__AMDGCN_") || name.starts_with("__CUDA_ARCH") ||
         name.starts_with("__HIP_ARCH_") || name == "__HIP_DEVICE_COMPILE__" ||
         name == "__builtin_amdgcn_wavefrontsize";
}

/// Collects the user's declarations that some code names.
class BuildVariants::Finder : public ConstDynamicRecursiveASTVisitor {
public:
  Finder() { ShouldVisitImplicitCode = true; }

  bool VisitDeclRefExpr(const DeclRefExpr *name) override {
    if (NestedNameSpecifier scope = name->getQualifier();
        scope.getKind() == NestedNameSpecifier::Kind::Namespace)
      add(*scope.getAsNamespaceAndPrefix().Namespace);
    else if (const CXXRecordDecl *record = scope ? scope.getAsRecordDecl() : nullptr)
      add(*record);
    return add(*name->getDecl());
  }
  bool VisitMemberExpr(const MemberExpr *member) override {
    // The other fields decide where this one lies.
    const auto *field = dyn_cast<FieldDecl>(member->getMemberDecl());
    return field ? add(*field->getParent()) : add(*member->getMemberDecl());
  }
  bool VisitCXXConstructExpr(const CXXConstructExpr *call) override {
    return add(*call->getConstructor());
  }
  bool VisitCallExpr(const CallExpr *call) override {
    if (!call->getDirectCallee() || isFromSystem(*call->getDirectCallee()))
      return true;
    if (SourceLocation name = call->getCallee()->IgnoreParenImpCasts()->getExprLoc();
        name.isMacroID())
      calleeChoices.push_back(name);
    if (const auto *method = dyn_cast<CXXMemberCallExpr>(call))
      addSpellingOfClass(*method->getImplicitObjectArgument());
    for (const Expr *argument : call->arguments())
      addSpellingOfClass(*argument);
    return true;
  }
  bool VisitTypedefType(const TypedefType *alias) override { return add(*alias->getDecl()); }

  bool VisitTemplateSpecializationType(const TemplateSpecializationType *type) override {
    return addDefaultsOf(type->getTemplateName().getAsTemplateDecl());
  }
  bool VisitExpr(const Expr *value) override { return addLayoutOf(value->getType()); }
  bool VisitUnaryExprOrTypeTraitExpr(const UnaryExprOrTypeTraitExpr *size) override {
    return addLayoutOf(size->getTypeOfArgument());
  }

  /// The record or enumeration that decides its size, or that of what it points to.
  bool addLayoutOf(QualType type) {
    const TagDecl *tag =
        type.isNull()
            ? nullptr
            : type->getPointeeOrArrayElementType()->getBaseElementTypeUnsafe()->getAsTagDecl();
    return !tag || add(*tag);
  }

  bool addDefaultsOf(const TemplateDecl *generic) {
    if (generic)
      for (const NamedDecl *parameter : *generic->getTemplateParameters())
        add(*parameter);
    return true;
  }

  bool add(const Decl &decl) {
    if (!isFromSystem(decl) && !isa<NamespaceDecl>(decl))
      reached.insert(&decl);
    return true;
  }

  llvm::SetVector<const Decl *> reached;
  /// The macros and aliases that decide which of the user's functions a call goes to.
  SmallVector<SourceLocation> calleeChoices;

private:
  void addSpellingOfClass(const Expr &value) {
    const Expr &object = written(value);
    QualType type =
        object.getType()->isPointerType() ? object.getType()->getPointeeType() : object.getType();
    if (const RecordDecl *record = type->getAsRecordDecl(); !record || isFromSystem(*record))
      return;
    for (const auto *alias = type->getAs<TypedefType>(); alias;
         alias = alias->desugar()->getAs<TypedefType>())
      calleeChoices.push_back(alias->getDecl()->getLocation());
    const VarDecl *variable = variableOf(object);
    if (SourceLocation spelling = variable ? variable->getTypeSpecStartLoc() : object.getBeginLoc();
        spelling.isMacroID())
      calleeChoices.push_back(spelling);
  }
};

Variant BuildVariants::ofCallees(const Finder &finder) {
  return llvm::any_of(finder.calleeChoices,
                      [&](SourceLocation it) {
                        return it.isMacroID() ? ofText(it) != Variant::None : isConditional(it);
                      })
             ? Variant::Code
             : Variant::None;
}

bool BuildVariants::isConditional(SourceLocation location) {
  const SourceManager &sources = facts.context.getSourceManager();
  auto [home, start] = sources.getDecomposedExpansionLoc(facts.function.getLocation());
  auto [file, offset] = sources.getDecomposedExpansionLoc(location);
  // A conditional around the function too decides nothing between the two.
  if (file.isValid() && llvm::any_of(text.conditionalsIn(file), [&](const Conditional &it) {
        return it.span.contains({offset, offset}) &&
               !(file == home && it.span.contains({start, start}));
      }))
    return true;
  SourceLocation include =
      file.isValid() && file != home ? sources.getIncludeLoc(file) : SourceLocation();
  return include.isValid() && isConditional(include);
}

bool BuildVariants::hasConditionalNamesake(const Decl &decl) {
  const auto *variable = dyn_cast<VarDecl>(&decl);
  StringRef name = identifierOf(dyn_cast<NamedDecl>(&decl));
  if (name.empty() || isa<FieldDecl>(decl) || (variable && variable->isLocalVarDeclOrParm()))
    return false;
  const SourceManager &sources = facts.context.getSourceManager();
  auto [home, start] = sources.getDecomposedExpansionLoc(facts.function.getLocation());
  bool isImported = decl.getDeclContext()->isNamespace() &&
                    !decl.getDeclContext()->Encloses(facts.function.getDeclContext());
  for (FileID file : {home, sources.getFileID(sources.getExpansionLoc(decl.getLocation()))})
    if (file.isValid() && llvm::any_of(text.conditionalsIn(file), [&](const Conditional &it) {
          return (it.declared.contains(name) ||
                  (isImported && file == home && it.declared.contains("namespace"))) &&
                 !(file == home && it.span.contains({start, start}));
        }))
      return true;
  return false;
}

/// A macro that is empty in this build lies outside the declaration's own range.
Variant BuildVariants::ofLeadingWords(const Decl &decl) {
  const SourceManager &sources = facts.context.getSourceManager();
  SourceLocation begin = sources.getExpansionLoc(decl.getBeginLoc());
  if (begin.isInvalid())
    return Variant::None;
  auto [file, offset] = sources.getDecomposedLoc(begin);
  StringRef before = sources.getBufferData(file).take_front(offset);
  size_t start = before.find_last_of("(,;{}/\n") + 1;
  return before.drop_front(start).trim().empty()
             ? Variant::None
             : ofText({sources.getComposedLoc(file, start), begin});
}

Variant BuildVariants::ofMacro(StringRef name, const MacroInfo &macro) {
  const SourceManager &sources = facts.context.getSourceManager();
  SourceLocation definition = macro.getDefinitionLoc();
  if (definition.isInvalid() || sources.isInSystemHeader(definition) ||
      llvm::any_of(macro.tokens(), [](const Token &it) {
        return it.is(tok::identifier) && it.getIdentifierInfo()->isStr("_Pragma");
      }))
    return Variant::None;
  FileID home = sources.getFileID(sources.getExpansionLoc(facts.function.getLocation()));
  bool isRedefined = text.isSetConditionally(name, sources.getFileID(definition)) ||
                     text.isSetConditionally(name, home);
  if (!isRedefined && !sources.isWrittenInCommandLineFile(definition) && !isConditional(definition))
    return Variant::None;
  return macro.isFunctionLike() || macro.tokens_empty() ? Variant::Code | Variant::Value
                                                        : Variant::Value;
}

bool BuildVariants::holdsConditional(SourceRange range) {
  const SourceManager &sources = facts.context.getSourceManager();
  if (range.isInvalid())
    return false;
  auto [file, begin] = sources.getDecomposedExpansionLoc(range.getBegin());
  auto [lastFile, end] =
      sources.getDecomposedLoc(sources.getExpansionRange(range.getEnd()).getEnd());
  return file != lastFile || llvm::any_of(text.conditionalsIn(file), [&](const Conditional &it) {
           return it.holdsCode && begin <= it.span.begin && it.span.begin <= end;
         });
}

Variant BuildVariants::ofText(SourceRange range) {
  const SourceManager &sources = facts.context.getSourceManager();
  if (range.isInvalid())
    return Variant::None;
  if (holdsConditional(range))
    return Variant::Code | Variant::Value;
  CharSourceRange expanded = sources.getExpansionRange(range);
  auto [file, begin] = sources.getDecomposedLoc(expanded.getBegin());
  Span span{begin, sources.getFileOffset(expanded.getEnd()) + 1};
  Variant variants = Variant::None;
  const Expansion &expansion = text.expansionOf(file, span);
  for (auto [name, macro] : expansion.macros)
    variants |= ofMacro(name, *macro);
  return llvm::any_of(expansion.names, namesTarget) ? variants | Variant::Value : variants;
}

Variant BuildVariants::followFunction(const FunctionDecl &declared, Finder &finder) {
  const FunctionDecl &function = declared.getDefinition() ? *declared.getDefinition() : declared;
  if (function.isImplicit() || !function.getBody())
    return Variant::None;
  // Its qualifiers are left out, as portable code chooses them with macros.
  Variant variants =
      ofText(function.getBody()->getSourceRange()) | ofText(function.getReturnTypeSourceRange());
  finder.TraverseType(function.getReturnType());
  finder.addDefaultsOf(function.getPrimaryTemplate());
  for (const ParmVarDecl *parameter : function.parameters())
    finder.add(*parameter);
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
    for (const CXXCtorInitializer *initializer : constructor->inits()) {
      variants |= ofText(initializer->getSourceRange());
      finder.TraverseStmt(initializer->getInit());
    }
  finder.TraverseStmt(function.getBody());
  if (!function.hasAttr<CUDAHostAttr>())
    variants |= Variant::HostOverload;
  return isConditional(function.getLocation()) ? variants | Variant::Code | Variant::Value
                                               : variants;
}

Variant BuildVariants::followStores(const VarDecl &variable, Finder &finder) {
  Variant variants = Variant::None;
  for (Origin origin : {Origin::of(variable), Origin{Origin::Kind::Pointee, &variable}})
    for (const Access *write : facts.effects.writesTo(origin)) {
      const Stmt *stored = origin.isLocal() && !write->declared ? write->at : nullptr;
      // `Values` hands such an integer on to a later load.
      if (const auto *assignment = dyn_cast<BinaryOperator>(write->at);
          !stored && assignment && assignment->getOpcode() == BO_Assign &&
          assignment->getType()->isIntegerType())
        stored = assignment->getRHS();
      if (stored) {
        variants |= ofText(stored->getSourceRange());
        finder.TraverseStmt(stored);
      }
    }
  return variants;
}

Variant BuildVariants::follow(const Decl &decl, Finder &finder) {
  if (const auto *function = dyn_cast<FunctionDecl>(&decl))
    return followFunction(*function, finder) |
           (hasConditionalNamesake(decl) ? Variant::Value | Variant::Code : Variant::None);
  Variant variants = isConditional(decl.getLocation()) || hasConditionalNamesake(decl)
                         ? Variant::Value
                         : Variant::None;
  if (isa<VarDecl, FieldDecl>(decl))
    variants |= ofLeadingWords(decl);
  // Such as a `volatile` or a `__restrict__`.
  if (isa<ParmVarDecl>(decl) && holdsConditional(decl.getSourceRange()))
    variants |= Variant::Code;
  if (const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(&decl))
    finder.addDefaultsOf(instance->getSpecializedTemplate());
  if (const auto *instance = dyn_cast<VarTemplateSpecializationDecl>(&decl))
    finder.addDefaultsOf(instance->getSpecializedTemplate());
  for (const AlignedAttr *alignment : decl.specific_attrs<AlignedAttr>()) {
    variants |= isConditional(alignment->getLocation())
                    ? Variant::Value
                    : ofText(alignment->getRange()) & Variant::Value;
    if (const Expr *bytes = alignment->isAlignmentExpr() ? alignment->getAlignmentExpr() : nullptr)
      variants |= ofText(bytes->getSourceRange()) & Variant::Value;
  }
  if (const auto *field = dyn_cast<FieldDecl>(&decl))
    if (!field->getType()->isPointerType())
      finder.addLayoutOf(field->getType());
  if (const auto *record = dyn_cast<CXXRecordDecl>(&decl)) {
    for (const FieldDecl *field : record->fields())
      finder.add(*field);
    if (record->hasDefinition())
      for (const CXXBaseSpecifier &base : record->bases())
        if (const RecordDecl *parent = base.getType()->getAsRecordDecl())
          finder.add(*parent);
    return holdsConditional(record->getBraceRange()) ? Variant::Value : variants;
  }
  // An enumerator counts on from the ones before it.
  const Decl &defining =
      isa<EnumConstantDecl>(decl) ? *cast<EnumDecl>(decl.getDeclContext()) : decl;
  finder.TraverseDecl(&defining);
  if (const auto *variable = dyn_cast<VarDecl>(&decl))
    variants |= followStores(*variable, finder);
  return hasAny(ofText(defining.getSourceRange()), Variant::Value) ? variants | Variant::Value
                                                                   : variants;
}

Variant BuildVariants::search(Finder &finder, Variant wanted) {
  Variant variants = ofCallees(finder);
  for (size_t next = 0; next < finder.reached.size() && !hasAny(variants, wanted); ++next) {
    auto [entry, isNew] = steps.try_emplace(finder.reached[next]);
    Step &step = entry->second;
    if (isNew) {
      Finder own;
      step.variants = follow(*entry->first, own);
      step.variants |= ofCallees(own);
      step.reached = own.reached.takeVector();
    }
    variants |= step.variants;
    finder.reached.insert_range(step.reached);
  }
  return variants;
}

bool BuildVariants::reach(const Stmt &stmt, Variant wanted) {
  if (auto found = known.find({&stmt, wanted}); found != known.end())
    return found->second;
  Finder finder;
  finder.TraverseStmt(&stmt);
  return known[{&stmt, wanted}] = hasAny(ofText(stmt.getSourceRange()), wanted) ||
                                  hasAny(search(finder, wanted), wanted);
}

Variant BuildVariants::inWhole(const Decl &decl) {
  Finder finder;
  finder.add(decl);
  return search(finder);
}

} // namespace clang::gputidy
