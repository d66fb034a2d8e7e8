#include "LineNumbers.h"

#include "gpu-tidy/analysis/syntax/CallSite.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/SetVector.h"

namespace clang::gputidy {

static bool isLineNumber(const Stmt &node, const ASTContext &context) {
  if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(&node))
    return isLineNumber(*argument->getExpr()->IgnoreParenCasts(), context);
  if (const auto *builtin = dyn_cast<SourceLocExpr>(&node))
    return builtin->isIntType();
  const auto *literal = dyn_cast<IntegerLiteral>(&node);
  if (!literal || !literal->getLocation().isMacroID())
    return false;
  const SourceManager &sources = context.getSourceManager();
  SourceLocation at = literal->getLocation();
  while (sources.isMacroArgExpansion(at))
    at = sources.getImmediateSpellingLoc(at);
  return at.isMacroID() && sources.isWrittenInScratchSpace(sources.getSpellingLoc(at)) &&
         Lexer::getImmediateMacroName(at, sources, context.getLangOpts()) == "__LINE__";
}

/// It is passed along with a text, such as the file's name.
static bool goesIntoMessage(const Stmt &node, const SyntaxTree &tree) {
  for (const Stmt *outer = tree.parentOf(node); isa_and_nonnull<Expr>(outer);
       outer = tree.parentOf(*outer))
    if (auto call = CallSite::of(*outer);
        call && llvm::any_of(call->arguments, [](const Expr *it) {
          QualType type = it->IgnoreParenImpCasts()->getType();
          return (type->isPointerType() || type->isArrayType()) &&
                 type->getPointeeOrArrayElementType()->isCharType();
        }))
      return true;
  return false;
}

/// Of a constant or variable outside functions.
static const Expr *initializerOf(const Stmt &node) {
  const auto *name = dyn_cast<DeclRefExpr>(&node);
  if (!name || isFromSystem(*name->getDecl()))
    return nullptr;
  if (const auto *enumerator = dyn_cast<EnumConstantDecl>(name->getDecl()))
    return enumerator->getDeclContext()->getParent()->isFunctionOrMethod()
               ? nullptr
               : enumerator->getInitExpr();
  const auto *variable = dyn_cast<VarDecl>(name->getDecl());
  return variable && variable->isFileVarDecl() ? variable->getAnyInitializer() : nullptr;
}

SmallVector<SourceLocation> lineNumbersIn(const SyntaxTree &tree, const ASTContext &context) {
  SmallVector<SourceLocation> found;
  llvm::SetVector<const Stmt *> outside;
  auto visit = [&](const Stmt &node) {
    if (isLineNumber(node, context) && !goesIntoMessage(node, tree))
      found.push_back(context.getSourceManager().getExpansionLoc(cast<Expr>(node).getExprLoc()));
    if (const Expr *value = initializerOf(node))
      outside.insert(value);
  };
  llvm::for_each(llvm::make_pointee_range(tree.nodes()), visit);
  for (size_t next = 0; next < outside.size(); ++next)
    if (const Stmt *node = outside[next]) {
      visit(*node);
      outside.insert_range(node->children());
    }
  return found;
}

} // namespace clang::gputidy
