#include "LineNumbers.h"

#include "gpu-tidy/analysis/syntax/CallSite.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"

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

SourceLocation lastLineNumberIn(const SyntaxTree &tree, const ASTContext &context) {
  for (const Stmt *node : llvm::reverse(tree.nodes()))
    if (isLineNumber(*node, context) && !goesIntoMessage(*node, tree))
      return context.getSourceManager().getExpansionLoc(cast<Expr>(node)->getExprLoc());
  return {};
}

} // namespace clang::gputidy
