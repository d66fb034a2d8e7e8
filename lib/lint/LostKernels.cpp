#include "LostKernels.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

namespace clang::gputidy {

std::optional<Token> definitionAfter(SourceLocation keyword, const ASTContext &context) {
  std::optional<Token> name;
  std::optional<Token> previous;
  int depth = 0;
  for (SourceLocation at = keyword;
       auto token = Lexer::findNextToken(at, context.getSourceManager(), context.getLangOpts());) {
    if (token->isOneOf(tok::semi, tok::eof) || (token->is(tok::l_brace) && depth == 0))
      return token->is(tok::l_brace) ? name : std::nullopt;
    if (token->is(tok::l_paren) && depth++ == 0 && previous && previous->is(tok::raw_identifier))
      name = previous;
    depth -= token->is(tok::r_paren);
    previous = token;
    at = token->getLocation();
  }
  return std::nullopt;
}

std::vector<LostKernel> findLostKernels(const ParseLog &log, ArrayRef<SourceRange> known,
                                        const ASTContext &context) {
  const SourceManager &sources = context.getSourceManager();
  std::vector<LostKernel> lost;
  for (SourceLocation use : log.kernelKeywords) {
    SourceLocation keyword = sources.getExpansionLoc(use);
    auto name =
        sources.isInSystemHeader(keyword) ? std::nullopt : definitionAfter(keyword, context);
    if (name && llvm::none_of(known, [&](SourceRange range) {
          CharSourceRange whole = sources.getExpansionRange(range);
          return sources.isPointWithin(keyword, whole.getBegin(), whole.getEnd()) ||
                 sources.isPointWithin(name->getLocation(), whole.getBegin(), whole.getEnd());
        }))
      lost.push_back({keyword, *name});
  }
  return lost;
}

} // namespace clang::gputidy
