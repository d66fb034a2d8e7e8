#include "RetiredKernel.h"

#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/ASTContext.h"
#include "llvm/Support/Regex.h"

namespace clang::gputidy {

static bool isSwitchedOff(unsigned offset, const Source &source) {
  static const llvm::Regex never("^#[ \t]*if[ \t]+0[^[:alnum:]]");
  return llvm::any_of(source.conditionals(), [&](const Conditional &it) {
    return it.span.contains({offset, offset}) && never.match(source.text(it.span).take_front(32));
  });
}

bool isRetiredKernel(const CheckContext &context) {
  const FunctionDecl &kernel = context.facts.function;
  const Source &source = context.source;
  const SourceManager &sources = context.facts.context.getSourceManager();
  if (!isKernel(kernel) || !kernel.getIdentifier() || kernel.isReferenced() || kernel.isExternC() ||
      kernel.getPreviousDecl() || context.facts.isFromTemplate() ||
      source.file() != sources.getMainFileID() || !source.isLaunchedInText(kernel.getName()))
    return false;
  Span file{0, sources.getFileIDSize(source.file())};
  unsigned own = source.expansionOf(kernel.getLocation()).begin;
  return llvm::none_of(source.tokensIn(file), [&](const RawToken &it) {
    return it.span.begin != own && source.text(it.span) == kernel.getName() &&
           !isSwitchedOff(it.span.begin, source);
  });
}

} // namespace clang::gputidy
