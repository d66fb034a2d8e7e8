#include "Pragmas.h"

#include "gpu-tidy/analysis/loops/LoopRequests.h"

#include "llvm/Support/Regex.h"

namespace clang::gputidy {

static bool hasOnlyCountedLoops(const Loop &loop, FunctionFacts &facts) {
  return llvm::all_of(loop.children, [&](const Loop *inner) {
    return facts.tripsOf(*inner).exact && hasOnlyCountedLoops(*inner, facts);
  });
}

std::optional<Fix> unrollPragmaFix(const Loop &loop, unsigned largestSize, CheckContext &context) {
  FunctionFacts &facts = context.facts;
  const TripCount &trips = facts.tripsOf(loop);
  // Clang has to find the count as well, and other loop pragmas may contradict a new one.
  if (trips.exact < 2 || trips.assumesNoWrap || loop.decorated != loop.stmt ||
      !hasOnlyCountedLoops(loop, facts) || context.hasUnseenVariants(*loop.stmt) ||
      *trips.exact * context.optimizer.sizeOfIteration(loop) > largestSize)
    return std::nullopt;
  FixBuilder builder = context.newPragmaFix();
  builder.setEffect(Fix::Effect::ReshapesLoop);
  builder.addPragma(*loop.stmt, *facts.tree.parentOf(*loop.stmt), "#pragma unroll");
  return builder.finish("unroll it", loop.stmt->getBeginLoc());
}

std::optional<Fix> hintRemovalFix(const LoopHintAttr &hint, const Loop &loop,
                                  CheckContext &context) {
  auto edit = removalOf(hint, loop, context.source);
  if (!edit || hasTemplateCount(loop, context.facts))
    return std::nullopt;
  FixBuilder builder = context.newPragmaFix();
  builder.replace(edit->span, edit->text);
  return builder.finish("remove the request", loop.stmt->getBeginLoc());
}

std::optional<Fix> smallerFactorFix(const Loop &loop, CheckContext &context) {
  LoopRequests requests = requestsOf(loop, context.facts.context);
  GPU_TIDY_ASSERT(requests.unroll == LoopRequests::Unroll::Partial, "the pragma has a factor");
  Integer factor = requests.factor;
  while (context.facts.tripsOf(loop).divisor % factor != 0)
    --factor;
  const Expr &value = *requests.unrollHint->getValue()->IgnoreParenImpCasts();
  if (factor == 1 || !isa<IntegerLiteral>(value) || value.getBeginLoc().isMacroID() ||
      hasTemplateCount(loop, context.facts))
    return std::nullopt;
  FixBuilder builder = context.newPragmaFix();
  builder.replace(builder.spanOf(value.getSourceRange()), toString(factor));
  return builder.finish("unroll by " + toString(factor) + " instead", loop.stmt->getBeginLoc());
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
  unsigned keyword = source.expansionOf(loop.stmt->getBeginLoc()).begin;
  if (!text.ltrim().starts_with("#")) {
    // A macro may hold other code, or another pragma.
    Expansion dropped = source.withMacrosExpanded(
        {source.expansionOf(hint.getLocation()).begin, std::min(line.end, keyword)});
    if (dropped.holdsCode || dropped.pragmas != 1)
      return std::nullopt;
  }
  if (text.count("/*") != text.count("*/") || (sharesLine && text.contains("/*")))
    return std::nullopt;
  if (sharesLine) {
    SmallVector<StringRef> match;
    std::string option = LoopHintAttr::getOptionName(hint.getOption());
    if (!llvm::Regex(" +" + option + " *\\([^()]*\\)").match(text, &match))
      return std::nullopt;
    unsigned begin = line.begin + (match[0].begin() - text.begin());
    return Edit{{begin, begin + static_cast<unsigned>(match[0].size())}, ""};
  }
  if (line.end < keyword)
    return source.startsLine(source.expansionOf(hint.getLocation()).begin) ||
                   text.ltrim().starts_with("#")
               ? std::optional(Edit{{line.begin, source.nextLineStart(line.begin)}, ""})
               : std::nullopt;
  return Edit{{source.expansionOf(hint.getLocation()).begin, keyword}, ""};
}

} // namespace clang::gputidy
