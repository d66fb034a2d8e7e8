#include "LoopCopies.h"

#include "gpu-tidy/analysis/syntax/NodeKinds.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/analysis/values/ValueUse.h"

#include "clang/AST/ExprCXX.h"

namespace clang::gputidy {

LoopCopies::LoopCopies(const Loop &loop, CodeBuilder &builder, CheckContext &context)
    : loop(loop), builder(builder), context(context) {
  if (trustIn(*loop.stmt, context.facts.tree) < Trust::Copyable || loop.isIrregular ||
      loop.stmt->getBeginLoc().isMacroID() || context.hasUnseenVariants(*loop.stmt))
    builder.giveUp();
}

/// After the body's `{` if it has one.
unsigned LoopCopies::endOfHeader() const {
  SourceLocation last;
  if (isa<CompoundStmt>(loop.body))
    last = loop.body->getBeginLoc();
  else if (const auto *counted = dyn_cast<ForStmt>(loop.stmt))
    last = counted->getRParenLoc();
  else if (const auto *plain = dyn_cast<WhileStmt>(loop.stmt))
    last = plain->getRParenLoc();
  else
    last = loop.stmt->getBeginLoc();
  if (last.isMacroID())
    builder.giveUp();
  return builder.spanOf(last).end;
}

std::string LoopCopies::headerComment() const {
  const Source &source = context.source;
  unsigned end = endOfHeader();
  StringRef rest = source.text({end, source.lineEnd(end)}).trim();
  return source.endsLine(end) && !rest.empty() ? rest.str() + "\n" : "";
}

Span LoopCopies::inside() const {
  const Source &source = context.source;
  Span span{endOfHeader(), builder.statementSpanOf(*loop.body).end};
  if (const auto *body = dyn_cast<CompoundStmt>(loop.body))
    for (SourceLocation brace : {body->getLBracLoc(), body->getRBracLoc()})
      if (StringRef text = source.text(builder.spanOf(brace)); text != "{" && text != "}")
        builder.giveUp();
  if (isa<CompoundStmt>(loop.body))
    span.end = std::max(span.begin, span.end - 1);
  else if (source.endsLine(span.end))
    span.end = source.lineEnd(span.end);
  // A comment after the header stays with the header.
  if (source.endsLine(span.begin))
    span.begin = std::min(source.lineEnd(span.begin), span.end);
  return span;
}

std::string LoopCopies::statements(const Substitutions &substitutions) {
  return builder.linesOf(inside(), builder.editsIn(inside(), substitutions));
}

void LoopCopies::replaceBody(const std::string &code) {
  Span span = inside();
  if (isa<CompoundStmt>(loop.body))
    ++span.end;
  else
    builder.replace({endOfHeader(), endOfHeader()}, " {");
  builder.replaceLines(span, block("", code).substr(1),
                       builder.spanOf(loop.stmt->getBeginLoc()).begin);
}

std::string LoopCopies::copy(const Substitutions &substitutions) {
  std::string code = statements(substitutions);
  if (!loop.continues.empty())
    return block("do", code) + " while (0);";
  bool declares =
      isa<DeclStmt>(loop.body) || (isa<CompoundStmt>(loop.body) &&
                                   llvm::any_of(loop.body->children(), llvm::IsaPred<DeclStmt>));
  return declares ? block("", code) : code;
}

std::string LoopCopies::block(const std::string &header, const std::string &code) const {
  std::string text =
      header.empty() ? "{" : header + (context.source.putsBracesOnOwnLine() ? "\n{" : " {");
  for (StringRef line : llvm::split(code, '\n'))
    text += "\n" + (line.empty() ? "" : context.source.indentUnit() + line.str());
  return text + "\n}";
}

bool LoopCopies::canSubstitute(const VarDecl &counter) const {
  FunctionFacts &facts = context.facts;
  Span body = context.source.expansionOf(loop.body->getSourceRange());
  auto uses = facts.effects.accessesTo(Origin::of(counter), facts.tree.regionOf(*loop.body));
  size_t mentions = llvm::count_if(context.names().mentionsOf(counter.getName()),
                                   [&](unsigned at) { return body.contains({at, at}); });
  return facts.definitions.isPlainLocal(counter) && mentions == uses.size() &&
         llvm::all_of(uses, [&](const Access *use) {
           return !use->writes && use->lvalue && use->lvalue->getBeginLoc().isFileID() &&
                  variableOf(*use->lvalue) && isOnlyValueUsed(*use->lvalue, facts);
         });
}

Substitutions LoopCopies::substitute(const VarDecl &counter, const Code &value) const {
  Substitutions substitutions;
  for (const Access *use : context.facts.effects.accessesTo(
           Origin::of(counter), context.facts.tree.regionOf(*loop.body)))
    substitutions[use->lvalue] = value;
  return substitutions;
}

bool LoopCopies::onlySteps(const VarDecl &counter) const {
  const FunctionEffects &effects = context.facts.effects;
  return loop.increment &&
         !hasAny(effects.effectsIn(*loop.increment), Effect::Wall | Effect::MayNotReturn) &&
         llvm::all_of(effects.accessesIn(*loop.increment), [&](const Access &it) {
           return !it.writes || it.origin == Origin::of(counter);
         });
}

} // namespace clang::gputidy
