#include "gpu-tidy/support/RawTokens.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"

namespace clang::gputidy {

void forEachRawToken(StringRef text, llvm::function_ref<void(const TextToken &)> visit) {
  LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = true;
  language.LineComment = language.RawStringLiterals = true;
  // The lexer needs a final zero byte.
  std::string copy = text.str();
  Lexer lexer(SourceLocation(), language, copy.data(), copy.data(), copy.data() + copy.size());
  bool isInDirective = false;
  Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(tok::eof); lexer.LexFromRawLexer(token)) {
    if (token.isAtStartOfLine())
      isInDirective = token.is(tok::hash);
    unsigned offset = lexer.getCurrentBufferOffset() - token.getLength();
    visit({token.getKind(), text.substr(offset, token.getLength()), offset, token.isAtStartOfLine(),
           isInDirective});
  }
}

} // namespace clang::gputidy
