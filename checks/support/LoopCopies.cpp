#include "LoopCopies.h"

#include "gpu-tidy/analysis/Operation.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/Support/Regex.h"

namespace clang::gputidy {

LoopCopies::LoopCopies(const Loop &loop, FixBuilder &builder, CheckContext &context)
    : loop(loop), builder(builder), context(context) {
  // Each copy of a static or shared variable would be a variable of its own.
  bool hasStatic = llvm::any_of(context.facts.tree.nodesIn(*loop.body), [](const Stmt *node) {
    const auto *declaration = dyn_cast<DeclStmt>(node);
    return declaration && llvm::any_of(declaration->decls(), [](const Decl *decl) {
             return isa<VarDecl>(decl) && !Origin::of(*cast<VarDecl>(decl)).isLocal();
           });
  });
  if (hasStatic || loop.isIrregular || loop.stmt->getBeginLoc().isMacroID() ||
      context.hasUnseenVariants(*loop.stmt))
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
           return !use->writes && use->lvalue && use->lvalue->getBeginLoc().isFileID();
         });
}

Substitutions LoopCopies::substitute(const VarDecl &counter, const std::string &value,
                                     bool bindsLoosely) const {
  const SyntaxTree &tree = context.facts.tree;
  Substitutions substitutions;
  for (const Access *use :
       context.facts.effects.accessesTo(Origin::of(counter), tree.regionOf(*loop.body))) {
    const Stmt &user = *tree.userOf(*use->lvalue);
    auto binary = binaryOf(user);
    bool standsAlone = &tree.withParentheses(*use->lvalue) != use->lvalue ||
                       isa<ArraySubscriptExpr, DeclStmt>(user) || (binary && binary->assigns()) ||
                       (isa<CallExpr>(user) && !isa<CXXOperatorCallExpr>(user));
    substitutions[use->lvalue] = bindsLoosely && !standsAlone ? "(" + value + ")" : value;
  }
  return substitutions;
}

std::optional<Edit> removalOf(const LoopHintAttr &hint, const Loop &loop, const Source &source) {
  auto lineOf = [&](const LoopHintAttr &it) {
    return source.lineStart(source.expansionOf(it.getLocation()).begin);
  };
  Span line{lineOf(hint), source.lineEnd(lineOf(hint))};
  StringRef text = source.text(line);
  bool sharesLine = llvm::any_of(loop.hints, [&](const LoopHintAttr *other) {
    return other != &hint && lineOf(*other) == line.begin;
  });
  if (line.begin == 0 || text.rtrim().ends_with("\\"))
    return std::nullopt;
  if (sharesLine) {
    SmallVector<StringRef> match;
    std::string option = LoopHintAttr::getOptionName(hint.getOption());
    if (!llvm::Regex(" +" + option + " *\\([^()]*\\)").match(text, &match))
      return std::nullopt;
    unsigned begin = line.begin + (match[0].begin() - text.begin());
    return Edit{{begin, begin + static_cast<unsigned>(match[0].size())}, ""};
  }
  if (line.end < source.expansionOf(loop.stmt->getBeginLoc()).begin)
    return source.startsLine(source.expansionOf(hint.getLocation()).begin) ||
                   text.ltrim().starts_with("#")
               ? std::optional(Edit{{line.begin, source.nextLineStart(line.begin)}, ""})
               : std::nullopt;
  return Edit{{source.expansionOf(hint.getLocation()).begin,
               source.expansionOf(loop.stmt->getBeginLoc()).begin},
              ""};
}

} // namespace clang::gputidy
