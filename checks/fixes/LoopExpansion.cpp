#include "LoopExpansion.h"

#include "EveryBuild.h"
#include "Folding.h"
#include "Pragmas.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/patterns/Indexing.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace clang::gputidy {

/// The counter, and the `const` locals that a literal in its place may turn into constants.
static std::set<Origin> foldedWith(const VarDecl &counter, const Loop &loop, FunctionFacts &facts) {
  std::set<Origin> folded = {Origin::of(counter)};
  for (const Access &access : facts.effects.accessesIn(*loop.body))
    if (access.declared && access.type.getNonReferenceType().isConstQualified() &&
        llvm::any_of(facts.effects.accessesIn(*access.at),
                     [&](const Access &it) { return folded.contains(it.origin); }))
      folded.insert(access.origin);
  return folded;
}

LoopExpansion::LoopExpansion(const Loop &loop, CheckContext &context)
    : builder(context.newFix(*loop.stmt)), loop(loop), context(context), facts(context.facts),
      trips(facts.tripsOf(loop)), copies(loop, builder, context) {
  if (isa<CXXForRangeStmt>(loop.stmt) || !loop.condition || loop.declaresInCondition())
    builder.giveUp();
}

Span LoopExpansion::header() {
  const auto *counted = dyn_cast<ForStmt>(loop.stmt);
  return builder.spanOf(
      {loop.stmt->getBeginLoc(), counted ? counted->getRParenLoc() : SourceLocation()});
}

std::string LoopExpansion::initStatement() {
  return loop.init ? builder.textOf(builder.statementSpanOf(*loop.init)) + "\n" : "";
}

/// A whole condition or increment, which stays in the loop's scope.
std::string LoopExpansion::textOf(const Expr &headerPart) {
  return builder.textOf(builder.spanOf(headerPart.getSourceRange()));
}

/// The fix writes in what it knows of the count.
void LoopExpansion::requireSameHeaderInEveryBuild() {
  for (const Stmt *part : std::array<const Stmt *, 3>{loop.init, loop.condition, loop.increment})
    if (part && context.variants.reach(*part, Variant::Value | Variant::Code))
      builder.giveUp();
}

/// The counter, if the increment changes nothing else and the body only reads it.
const Induction *LoopExpansion::soleCounter() {
  const Induction *counter = trips.counter;
  const Access *update = counter ? counterUpdateOf(loop, *counter->variable, facts) : nullptr;
  return update && update->at == &written(*loop.increment) &&
                 copies.onlySteps(*counter->variable) && copies.canSubstitute(*counter->variable) &&
                 counter->variable->getType()->isBuiltinType() &&
                 !facts.context.isPromotableIntegerType(counter->variable->getType()) &&
                 counter->variable->getType()->isIntegerType()
             ? counter
             : nullptr;
}

std::optional<std::vector<Code>> LoopExpansion::literalValues(const Induction &counter) {
  const auto *declaration = dyn_cast_or_null<DeclStmt>(loop.init);
  QualType type = counter.variable->getType();
  bool isUnsigned = ASTContext::hasSameType(type, facts.context.UnsignedIntTy);
  if (!declaration || !declaration->isSingleDecl() ||
      declaration->getSingleDecl() != counter.variable || !counter.variable->getInit() ||
      !facts.effects.isPure(*counter.variable->getInit()) ||
      !(isUnsigned || ASTContext::hasSameType(type, facts.context.IntTy)))
    return std::nullopt;
  if (auto folded = foldedWith(*counter.variable, loop, facts);
      mayFoldDifferently(*loop.body, folded, facts))
    return std::nullopt;
  std::vector<Code> literals;
  for (Polynomial value = counter.start; Integer(literals.size()) < *trips.exact;
       value = facts.symbols.substitute(counter.next, counter.symbol, value)) {
    if (!value.constant() || *value.constant() == INT32_MIN ||
        showsBadOperand(*loop.body, counter.symbol, value, facts))
      return std::nullopt;
    literals.push_back(builder.literal(*value.constant(), type));
  }
  return literals;
}

/// Copies that share the loop's own variables, with its increment between them.
std::string LoopExpansion::steppedCopies(Integer count, bool stepsAfterLast) {
  // As a statement, `T(x)` declares `x`.
  if (loop.increment && llvm::any_of(facts.tree.nodesIn(*loop.increment), [&](const Stmt *it) {
        return isa<CXXFunctionalCastExpr, CXXTemporaryObjectExpr>(it) &&
               it->getBeginLoc() == loop.increment->getBeginLoc();
      }))
    builder.giveUp();
  std::vector<std::string> parts;
  for (Integer made = 1; made <= count; ++made) {
    parts.push_back(copies.copy());
    if (loop.increment && (made < count || stepsAfterLast))
      parts.push_back(textOf(*loop.increment) + ";");
  }
  return llvm::join(parts, "\n");
}

std::string LoopExpansion::unrollFully() {
  requireSameHeaderInEveryBuild();
  if (builder.hasFailed() || *trips.exact == 0 || !facts.effects.isPure(*loop.condition) ||
      hasTemplateCount(loop, facts) || !loop.earlyExits.empty())
    builder.giveUp();
  if (builder.hasFailed())
    return "";
  if (trips.assumesNoWrap)
    builder.assume("the counter does not wrap, nor does its bound");
  const Induction *counter = soleCounter();
  if (auto literals = counter ? literalValues(*counter) : std::nullopt) {
    auto texts = llvm::map_to_vector(*literals, [&](const Code &value) {
      return copies.copy(copies.substitute(*counter->variable, value));
    });
    return llvm::join(texts, "\n");
  }
  // The last increment can go if all that it does is to change what ends with the loop.
  const VarDecl *variable = trips.counter ? trips.counter->variable : nullptr;
  bool isCounterLocal = variable && loop.init && facts.tree.declarationOf(*variable) == loop.init &&
                        copies.onlySteps(*variable) && facts.definitions.isPlainLocal(*variable);
  std::string code = initStatement() + steppedCopies(*trips.exact, !isCounterLocal);
  isOneStatement = isa_and_nonnull<DeclStmt>(loop.init);
  return isOneStatement ? copies.block("", code) : code;
}

/// The loop's test for the counter plus `reach`, in a form that cannot overflow.
Code LoopExpansion::roomTest(const Induction &counter, Integer reach) {
  auto test = binaryOf(written(*loop.condition));
  if (test && variableOf(*test->right) == counter.variable &&
      BinaryOperator::isRelationalOp(test->opcode))
    test = {BinaryOperator::reverseComparisonOp(test->opcode), test->right, test->left};
  QualType type = counter.variable->getType();
  if (!test || variableOf(*test->left) != counter.variable ||
      !BinaryOperator::isRelationalOp(test->opcode) ||
      (test->opcode == BO_LT || test->opcode == BO_LE) != (reach > 0) || !type->isIntegerType() ||
      !ASTContext::hasSameUnqualifiedType(test->left->getType(), type) ||
      facts.inductions.varies(facts.values.valueOf(*test->right), loop)) {
    builder.giveUp();
    return {};
  }
  Code name = builder.name(*counter.variable);
  Code bound = builder.converted(builder.copyBare(*test->right, *loop.condition), type);
  QualType wide = facts.context.LongLongTy;
  if (builder.hasFailed())
    return {};
  if (facts.context.getTypeSize(type) < 64)
    return CodeBuilder::binary(
        test->opcode,
        CodeBuilder::binary(reach > 0 ? BO_Add : BO_Sub, name,
                            builder.literal(magnitude(reach), wide)),
        facts.context.getTypeSize(bound.type) < 64 ? bound : builder.exactly(bound, type));
  // From below zero, the other end may be further off than a signed type can tell.
  Polynomial lowerEnd = reach > 0 ? counter.start : facts.values.valueOf(*test->right);
  bool mayOverflow = type->isSignedIntegerType() &&
                     (!lowerEnd.isKnown() || facts.symbols.rangeOf(lowerEnd).lowest < 0);
  QualType span = mayOverflow ? facts.context.getCorrespondingUnsignedType(type) : type;
  bool isStrict = test->opcode == BO_LT || test->opcode == BO_GT;
  Code distance = reach > 0 ? builder.arithmetic(BO_Sub, bound, name, span)
                            : builder.arithmetic(BO_Sub, name, bound, span);
  return CodeBuilder::binary(
      BO_LAnd, builder.copyBare(*loop.condition, *loop.condition),
      CodeBuilder::binary(isStrict ? BO_GT : BO_GE, distance, builder.number(magnitude(reach))));
}

/// No cast on the way wraps it sooner than its own type would, as `i = (char)(i + 1)` does.
static bool movesByItsStep(const Induction &counter, FunctionFacts &facts) {
  Polynomial moved = Polynomial::of(counter.symbol) + counter.step;
  QualType type = counter.variable->getType();
  auto range = IntegerType::of(type, facts.context);
  bool wrapsItself = type->isUnsignedIntegerType() || facts.context.isPromotableIntegerType(type) ||
                     facts.context.getLangOpts().isSignedOverflowDefined();
  return counter.next == moved ||
         (range && wrapsItself && counter.next == facts.symbols.wrap(moved, *range));
}

std::string LoopExpansion::unrollBy(Integer factor) {
  auto step = trips.counter ? trips.counter->step.constant() : std::nullopt;
  if (builder.hasFailed() || !step || !isa<ForStmt>(loop.stmt) || !loop.increment ||
      !movesByItsStep(*trips.counter, facts) || !facts.effects.isPure(*loop.condition) ||
      llvm::any_of(loop.earlyExits, llvm::IsaPred<BreakStmt>)) {
    builder.giveUp();
    return "";
  }
  const Induction &counter = *trips.counter;
  requireSameHeaderInEveryBuild();
  Code name = builder.name(*counter.variable);
  std::string increment = textOf(*loop.increment);
  std::string body;
  // A `goto` out of a later copy would leave the counter behind.
  bool isCounterSeenLater = facts.tree.declarationOf(*counter.variable) != loop.init || !loop.init;
  if (soleCounter() && !facts.hasTemplateValue(*loop.increment) &&
      magnitude(*step) * factor <= INT32_MAX && !(isCounterSeenLater && !loop.earlyExits.empty())) {
    auto stepped = [&](Integer steps, BinaryOperatorKind up, BinaryOperatorKind down) {
      return CodeBuilder::binary(*step > 0 ? up : down, name,
                                 builder.number(magnitude(*step) * steps));
    };
    body = copies.copy();
    for (Integer made = 1; made < factor; ++made)
      body +=
          "\n" + copies.copy(copies.substitute(*counter.variable, stepped(made, BO_Add, BO_Sub)));
    increment = stepped(factor, BO_AddAssign, BO_SubAssign).text;
  } else {
    body = steppedCopies(factor, false);
  }
  // The compiler must not unroll the result again, and nvcc does not know `nounroll`.
  std::string pragma =
      context.settings.dialect == Dialect::Cuda ? "#pragma unroll 1\n" : "#pragma nounroll\n";
  auto rolled = [&](const std::string &head, const std::string &code) {
    return pragma + copies.block(head, code);
  };
  isOneStatement = true;
  if (trips.divisor % factor == 0 && !trips.assumesNoWrap && !hasTemplateCount(loop, facts))
    return rolled(
        builder.textOf(header(), Edit{builder.spanOf(loop.increment->getSourceRange()), increment}),
        body);
  // Lanes with different counts would part, some into the remainder, and no longer see each other.
  if (facts.hasTemplateValue(*loop.increment) ||
      (!trips.exact &&
       hasAny(facts.effects.effectsIn(loop.repeated), Effect::CrossLane | Effect::Opaque)))
    builder.giveUp();
  std::string code =
      initStatement() +
      rolled("for (; " + roomTest(counter, *step * (factor - 1)).text + "; " + increment + ")",
             body) +
      "\n" +
      rolled("for (; " + textOf(*loop.condition) + "; " + textOf(*loop.increment) + ")",
             copies.statements());
  isOneStatement = isa_and_nonnull<DeclStmt>(loop.init);
  return isOneStatement ? copies.block("", code) : code;
}

/// A statement may name what another declares without touching it, as in `sizeof(x)`.
void LoopExpansion::requireNamesInSight(ArrayRef<StatementGroup> groups) {
  for (const StatementGroup &group : groups) {
    CodeBuilder trial = context.newFix(*loop.stmt);
    for (const Stmt *statement : group) {
      if (const auto *declaration = dyn_cast<DeclStmt>(statement))
        for (const Decl *decl : declaration->decls())
          trial.noteMoving(*decl);
      trial.requireSameNames(*statement, *loop.body);
    }
    if (trial.hasFailed())
      builder.giveUp();
  }
}

std::string LoopExpansion::distribute(ArrayRef<StatementGroup> groups,
                                      const LoopHintAttr &request) {
  const Source &source = context.source;
  auto removal = removalOf(request, loop, source);
  requireNamesInSight(groups);
  if (builder.hasFailed() || context.variants.reach(*loop.stmt, Variant::Value | Variant::Code) ||
      !allMeetSameInEveryBuild(loop.whole, context) || !removal ||
      !source.startsLine(header().begin)) {
    builder.giveUp();
    return "";
  }
  // Each new loop keeps the other pragmas.
  Span head{header().begin, header().end};
  for (const LoopHintAttr *hint : loop.hints)
    head.begin =
        std::min(head.begin, source.lineStart(source.expansionOf(hint->getLocation()).begin));
  std::string opening = builder.linesOf(head, *removal);

  llvm::DenseMap<const Stmt *, Span> spans;
  unsigned next = builder.spanOf(loop.body->getBeginLoc()).end;
  next = source.endsLine(next) ? source.nextLineStart(next) : next;
  for (const Stmt *statement : loop.body->children()) {
    unsigned end = builder.statementSpanOf(*statement).end;
    end = source.endsLine(end) ? source.lineEnd(end) : end;
    spans[statement] = {std::exchange(next, end), end};
  }
  if (!source.text({next, builder.spanOf(loop.body->getEndLoc()).begin}).trim().empty())
    builder.giveUp();
  std::vector<std::string> loops;
  for (const StatementGroup &group : groups) {
    std::vector<std::string> statements;
    for (const Stmt *statement : group)
      statements.push_back(builder.linesOf(spans[statement]));
    loops.push_back(copies.block(opening, llvm::join(statements, "\n")));
  }
  return llvm::join(loops, "\n");
}

std::optional<Fix> LoopExpansion::finish(const std::string &code, std::string title) {
  const Source &source = context.source;
  Span span = builder.statementSpanOf(*loop.stmt);
  builder.requireAllPragmasInSight(*loop.decorated, *facts.tree.parentOf(*loop.decorated));
  if (builder.hasFailed())
    return std::nullopt;
  if (!isa<CompoundStmt>(loop.body) && loop.testsFirst() && source.endsLine(span.end))
    span.end = source.lineEnd(span.end);
  SmallVector<Span, 2> removed;
  for (const LoopHintAttr *hint : loop.hints) {
    Loop alone = loop;
    alone.hints = {hint};
    auto edit = removalOf(*hint, alone, source);
    if (!edit)
      return std::nullopt;
    if (!llvm::is_contained(removed, edit->span)) {
      removed.push_back(edit->span);
      builder.replace(edit->span, "");
    }
  }
  // A pragma that only another compiler knows would be left without its loop.
  for (const RawToken &token : source.tokensIn(
           {source.startsLine(span.begin) ? source.startOfPreamble(span.begin) : span.begin,
            span.begin}))
    if (llvm::none_of(removed, [&](Span it) { return it.contains(token.span); }))
      return std::nullopt;
  bool needsBraces = !isOneStatement && !isa<CompoundStmt>(facts.tree.parentOf(*loop.decorated));
  std::string text = copies.headerComment() + (needsBraces ? copies.block("", code) : code);
  // A comment at its end must not swallow what follows the loop.
  if (!source.endsLine(span.end) && StringRef(text).substr(text.rfind('\n') + 1).contains("//"))
    text += "\n";
  builder.replaceLines(span, source.startsLine(span.begin) ? text : "\n" + text);
  builder.setEffect(Fix::Effect::ReshapesLoop);
  auto fix = builder.finish(std::move(title), loop.outermost().stmt->getSourceRange());
  for (const Loop *outer = loop.parent; fix && outer; outer = outer->parent)
    ++fix->urgency;
  return fix;
}

} // namespace clang::gputidy
