#include "gpu-tidy/rewrite/Names.h"

#include "gpu-tidy/rewrite/ValueNames.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::gputidy {

static bool isCamelCase(StringRef name) {
  return std::ranges::adjacent_find(name, [](char a, char b) {
           return llvm::isLower(a) && llvm::isUpper(b);
         }) != name.end();
}

static bool declares(const DeclContext &scope, DeclarationName name,
                     llvm::function_ref<bool(const Decl *)> counts) {
  if (const auto *record = dyn_cast<CXXRecordDecl>(&scope))
    return record->hasMemberName(name);
  return scope.isFileContext() && llvm::any_of(scope.lookup(name), counts);
}

static bool isUsers(const Decl *decl) { return !isFromSystem(*decl); }

Names::Vocabulary::Vocabulary(const FunctionDecl &function, const Source &source) {
  const FunctionDecl *outer = &outermostFunction(function);
  const FunctionDecl *pattern = outer->getTemplateInstantiationPattern();
  Span whole = source.expansionOf((pattern ? pattern : outer)->getSourceRange());
  if (const auto *templated = (pattern ? pattern : outer)->getDescribedFunctionTemplate())
    whole.begin = source.expansionOf(templated->getBeginLoc()).begin;
  tok::TokenKind previous = tok::unknown;
  for (const RawToken &token : source.tokensIn(whole)) {
    StringRef name = source.text(token.span);
    if (token.kind == tok::raw_identifier && previous != tok::period && previous != tok::arrow)
      mentions[name].push_back(token.span.begin);
    if (token.kind == tok::raw_identifier &&
        function.getASTContext().Idents.get(name).hadMacroDefinition())
      for (StringRef hidden : source.withMacrosExpanded(token.span).names)
        if (hidden != name)
          mentions[hidden].push_back(token.span.begin);
    previous = token.kind;
  }
  for (const ParmVarDecl *parameter : outer->parameters()) {
    mentions[identifierOf(parameter)].push_back(whole.begin);
    addStyleOf(identifierOf(parameter));
  }
  if (outer->getBody())
    collect(*outer->getBody(), source);
  if (camelCaseLead == 0)
    addStyleOf(identifierOf(outer));
}

Names::Names(const FunctionDecl &function, const SyntaxTree &tree, const Source &source)
    : function(function), tree(tree), source(source) {
  for (const Stmt *node : tree.nodes())
    if (isa<LabelStmt, SwitchCase>(node)) {
      for (const Stmt *outer = node; outer && !(isa<SwitchCase>(node) && isa<SwitchStmt>(outer));
           outer = tree.parentOf(*outer))
        jumpedInto.insert(outer);
    } else if (const auto *declaration = dyn_cast<DeclStmt>(node)) {
      const Stmt *block = tree.parentOf(*node);
      while (isa<LabelStmt, SwitchCase, AttributedStmt>(block))
        block = tree.parentOf(*block);
      for (const Decl *decl : declaration->decls())
        addLocal(*decl, {tree.numberOf(*node) + 1, tree.regionOf(*block).end});
    }
}

void Names::addLocal(const Decl &decl, Region scope) {
  if (const auto *whole = dyn_cast<DecompositionDecl>(&decl))
    for (const BindingDecl *binding : whole->bindings())
      addLocal(*binding, scope);
  else if (const auto *enumeration = dyn_cast<EnumDecl>(&decl))
    for (const EnumConstantDecl *enumerator : enumeration->enumerators())
      addLocal(*enumerator, scope);
  const auto *record = dyn_cast<RecordDecl>(&decl);
  bool opensScope =
      isa<UsingDirectiveDecl, UsingEnumDecl>(decl) ||
      (record && record->isAnonymousStructOrUnion()) ||
      (isa<VarDecl>(decl) && decl.isImplicit() && cast<VarDecl>(decl).getName().empty());
  if (StringRef name = identifierOf(dyn_cast<NamedDecl>(&decl)); opensScope || !name.empty())
    locals[opensScope ? "" : name].push_back({&decl, scope});
}

void Names::Vocabulary::addStyleOf(StringRef name) {
  if (!name.empty() && llvm::isLower(name.front()))
    camelCaseLead += name.contains('_') ? -1 : static_cast<int>(isCamelCase(name));
}

void Names::Vocabulary::collect(const Stmt &root, const Source &source) {
  SmallVector<const Stmt *> pending = {&root};
  while (!pending.empty()) {
    const Stmt *node = pending.pop_back_val();
    if (!node)
      continue;
    auto note = [&](const NamedDecl *decl, SourceLocation at) {
      if (at.isMacroID())
        mentions[identifierOf(decl)].push_back(source.expansionOf(at).begin);
    };
    if (const auto *member = dyn_cast<MemberExpr>(node); !member || member->isImplicitAccess())
      if (const NamedDecl *decl = namedBy(*node))
        note(decl, cast<Expr>(node)->getExprLoc());
    if (const auto *declaration = dyn_cast<DeclStmt>(node))
      for (const Decl *decl : declaration->decls()) {
        note(dyn_cast<NamedDecl>(decl), decl->getLocation());
        addStyleOf(identifierOf(dyn_cast<NamedDecl>(decl)));
      }
    pending.append(node->child_begin(), node->child_end());
  }
}

const Names::Vocabulary &Names::vocabulary() const {
  return known ? *known : known.emplace(function, source);
}

std::string Names::styled(StringRef words) const {
  SmallVector<StringRef> parts;
  words.split(parts, '_', -1, false);
  std::string name = llvm::join(parts, "_");
  // A name that grows out of `d_out` keeps to its underscores.
  bool extendsSnake =
      parts.size() > 2 && vocabulary().mentions.contains((parts[0] + "_" + parts[1]).str());
  if (extendsSnake || (vocabulary().camelCaseLead <= 0 && !isCamelCase(name)))
    return name;
  name = llvm::convertToCamelFromSnakeCase(name);
  // That leaves the underscore before a digit or a capital.
  llvm::erase(name, '_');
  return name;
}

bool Names::isFree(StringRef name) const {
  IdentifierInfo &identifier = function.getASTContext().Idents.get(name);
  if (vocabulary().mentions.contains(name) || identifier.hadMacroDefinition() ||
      identifier.getTokenID() != tok::identifier)
    return false;
  for (const DeclContext *scope = function.getParent(); scope; scope = scope->getParent())
    if (scope->isLookupContext() && !scope->lookup(&identifier).empty())
      return false;
  return true;
}

bool Names::meansSame(StringRef name, const Stmt &from, const Stmt &to,
                      ArrayRef<const Decl *> moving) const {
  return llvm::all_of(std::array{name, StringRef()}, [&](StringRef key) {
    auto found = locals.find(key);
    return found == locals.end() || llvm::all_of(found->second, [&](const Local &it) {
             return llvm::is_contained(moving, it.decl) ||
                    tree.contains(it.scope, from) == tree.contains(it.scope, to);
           });
  });
}

bool Names::isGlobal(DeclarationName name) const {
  const IdentifierInfo *identifier = name.getAsIdentifierInfo();
  auto hasName = [&](const NamedDecl *it) { return it && it->getDeclName() == name; };
  auto opens = [&](const Decl *it) {
    const auto *directive = dyn_cast<UsingDirectiveDecl>(it);
    return directive && declares(*directive->getNominatedNamespace(), name, isUsers);
  };
  if (identifier && identifier->hadMacroDefinition())
    return false;
  for (const DeclContext *scope = &function; scope; scope = scope->getParent()) {
    const TemplateParameterList *parameters = cast<Decl>(scope)->getDescribedTemplateParams();
    if (const auto *owner = dyn_cast<FunctionDecl>(scope)) {
      const FunctionTemplateDecl *generic = owner->getPrimaryTemplate();
      parameters = generic ? generic->getTemplateParameters() : parameters;
      if (llvm::any_of(owner->parameters(), hasName) ||
          llvm::any_of(owner->decls(), [&](const Decl *it) {
            return hasName(dyn_cast<NamedDecl>(it)) || opens(it);
          }))
        return false;
    }
    if ((parameters && llvm::any_of(*parameters, hasName)) ||
        (scope->isFileContext() && llvm::any_of(scope->using_directives(), opens)) ||
        (!scope->isTranslationUnit() && declares(*scope, name, isUsers)))
      return false;
  }
  return !identifier || !locals.contains(identifier->getName());
}

bool Names::isSystems(DeclarationName name) const {
  const TranslationUnitDecl &unit = *function.getTranslationUnitDecl();
  return isGlobal(name) && !declares(unit, name, isUsers) &&
         (!name.isIdentifier() || !unit.lookup(name).empty());
}

ArrayRef<unsigned> Names::mentionsOf(StringRef name) const {
  auto found = vocabulary().mentions.find(name);
  return found == vocabulary().mentions.end() ? ArrayRef<unsigned>() : ArrayRef(found->second);
}

} // namespace clang::gputidy
