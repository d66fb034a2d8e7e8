// What nvcc accepts and no option of Clang's allows. The linker's `--wrap` puts these functions in
// front of Clang's own; CMake reads their symbols from this file.
#include "gpu-tidy/support/Wrap.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaCUDA.h"

namespace clang::gputidy {

/// Makes `<< <`, `< < <` and their like one token, if just enough of `bracket` follow the token
/// just lexed.
static bool joinBrackets(Lexer &lexer, Token &token, char bracket, tok::TokenKind joined) {
  StringRef rest = lexer.getBuffer().substr(lexer.getCurrentBufferOffset());
  size_t taken = 0;
  for (unsigned count = token.isOneOf(tok::less, tok::greater) ? 1 : 2; count < 3; ++count) {
    size_t next = rest.find_first_not_of(" \t\r\n\\", taken);
    if (next >= rest.size() || rest[next] != bracket)
      return false;
    taken = next + 1;
  }
  if (taken == rest.size() || rest[taken] == bracket)
    return false;
  token.setKind(joined);
  token.setLength(token.getLength() + taken);
  lexer.seek(lexer.getCurrentBufferOffset() + taken, false);
  return true;
}

GPU_TIDY_WRAP(bool, Lex, "_ZN5clang5Lexer3LexERNS_5TokenE", Lexer *lexer, Token &token) {
  // Elsewhere `>> >` ends template arguments.
  thread_local bool isInLaunch = false;
  if (!realLex(lexer, token))
    return false;
  if (token.isOneOf(tok::lesslessless, tok::greatergreatergreater, tok::semi))
    isInLaunch = token.is(tok::lesslessless);
  if (!token.isOneOf(tok::less, tok::lessless, tok::greater, tok::greatergreater) ||
      lexer->isLexingRawMode() || !lexer->getPP()->getLangOpts().CUDA)
    return true;
  StringRef before =
      lexer->getBuffer().take_front(lexer->getCurrentBufferOffset() - token.getLength());
  if (token.isOneOf(tok::greater, tok::greatergreater))
    isInLaunch = isInLaunch && !joinBrackets(*lexer, token, '>', tok::greatergreatergreater);
  else if (!before.rtrim().ends_with("operator"))
    isInLaunch |= joinBrackets(*lexer, token, '<', tok::lesslessless);
  return true;
}

// nvcc runs no constructor or destructor for a `__shared__` object.
GPU_TIDY_WRAP(void, CheckInitializer, "_ZN5clang8SemaCUDA23checkAllowedInitializerEPNS_7VarDeclE",
              void *sema, VarDecl *variable) {
  const Expr *start = variable->getInit();
  const auto *construction = start ? dyn_cast<CXXConstructExpr>(start->IgnoreImplicit()) : nullptr;
  if (!variable->hasAttr<CUDASharedAttr>() || !construction ||
      !construction->getConstructor()->isDefaultConstructor())
    realCheckInitializer(sema, variable);
  else if (!construction->getConstructor()->isTrivial())
    variable->setInit(nullptr);
}

/// nvcc takes `%laneid` for the register that Clang spells `%%laneid`.
static Expr *withRegistersEscaped(Expr *assembly, const ASTContext &context) {
  const auto *literal = dyn_cast<StringLiteral>(assembly);
  if (!literal || !literal->isOrdinary())
    return assembly;
  std::string text;
  bool followsPercent = false;
  for (char next : literal->getString()) {
    if (followsPercent && isAsciiIdentifierStart(next))
      text += '%';
    followsPercent = next == '%' && !followsPercent;
    text += next;
  }
  return text == literal->getString()
             ? assembly
             : StringLiteral::Create(context, text, literal->getKind(), false,
                                     context.getStringLiteralArrayType(context.CharTy, text.size()),
                                     ArrayRef(literal->tokloc_begin(), literal->tokloc_end()));
}

GPU_TIDY_WRAP(StmtResult, ActOnAssembly,
              "_ZN5clang4Sema15ActOnGCCAsmStmtENS_14SourceLocationEbbjjPPNS_"
              "14IdentifierInfoEN4llvm15MutableArrayRefIPNS_4ExprEEES9_S8_S9_jS1_",
              Sema *sema, SourceLocation start, bool isSimple, bool isVolatile, unsigned outputs,
              unsigned inputs, IdentifierInfo **names, MultiExprArg constraints,
              MultiExprArg operands, Expr *assembly, MultiExprArg clobbers, unsigned labels,
              SourceLocation end) {
  // In the host's assembly, such a letter modifies an operand.
  if (!isSimple && sema->Context.getTargetInfo().getTriple().isNVPTX() &&
      sema->CUDA().CurrentTarget() != CUDAFunctionTarget::Host)
    assembly = withRegistersEscaped(assembly, sema->Context);
  return realActOnAssembly(sema, start, isSimple, isVolatile, outputs, inputs, names, constraints,
                           operands, assembly, clobbers, labels, end);
}

} // namespace clang::gputidy
