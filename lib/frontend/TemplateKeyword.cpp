// nvcc takes `tile.load<4>(p)` for a template's call where the standard wants `tile.template load`.
#include "gpu-tidy/support/Wrap.h"

#include "clang/Lex/Lexer.h"
#include "clang/Sema/Sema.h"

namespace clang::gputidy {

/// It is spelled `name<...>(` or `name<...>::`, as nobody writes two comparisons.
static bool hasArgumentList(SourceLocation name, const Sema &sema) {
  const SourceManager &sources = sema.getSourceManager();
  auto [file, offset] = sources.getDecomposedSpellingLoc(name);
  StringRef text = sources.getBufferData(file);
  Lexer lexer(sources.getLocForStartOfFile(file), sema.getLangOpts(), text.begin(),
              text.begin() + offset, text.end());
  Token token;
  auto next = [&]() -> const Token & {
    lexer.LexFromRawLexer(token);
    return token;
  };
  next();
  if (next().isNot(tok::less) || token.hasLeadingSpace())
    return false;
  int angles = 1;
  for (int parentheses = 0; angles > 0;) {
    parentheses += int(next().is(tok::l_paren)) - int(token.is(tok::r_paren));
    if (parentheses < 0 || token.isOneOf(tok::eof, tok::semi, tok::l_brace))
      return false;
    if (parentheses > 0)
      continue;
    if (token.isOneOf(tok::ampamp, tok::pipepipe, tok::question))
      return false;
    angles += int(token.is(tok::less)) - int(token.is(tok::greater)) -
              (2 * int(token.is(tok::greatergreater)));
  }
  return angles == 0 && next().isOneOf(tok::l_paren, tok::coloncolon);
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
      !hasArgumentList(name.getBeginLoc(), *sema))
    return kind;
  found = Sema::TemplateTy::make(
      sema->Context.getDependentTemplateName({qualifier.getScopeRep(), name.Identifier, false}));
  return TNK_Dependent_template_name;
}

} // namespace clang::gputidy
