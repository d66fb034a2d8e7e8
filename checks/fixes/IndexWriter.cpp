#include "IndexWriter.h"

#include "FirstTest.h"
#include "gpu-tidy/analysis/flow/Execution.h"
#include "gpu-tidy/analysis/syntax/Operation.h"

#include "clang/AST/ASTContext.h"

namespace clang::gputidy {

/// Locals that use each other twice over would otherwise take for ever.
constexpr unsigned MostNodes = 2000;

/// What a cast between integers or a pair of parentheses holds; null for any other node.
static const Expr *operandOf(const Expr &expr) {
  if (const auto *paren = dyn_cast<ParenExpr>(&expr))
    return paren->getSubExpr();
  const auto *cast = dyn_cast<CastExpr>(&expr);
  return cast && llvm::is_contained({CK_LValueToRValue, CK_NoOp, CK_IntegralCast},
                                    cast->getCastKind())
             ? cast->getSubExpr()
             : nullptr;
}

/// An unsigned 32-bit value such as `t - 1`, which may stand for a negative one.
static bool mayBeBelowZero(const Polynomial &value, QualType type, FunctionFacts &facts) {
  Polynomial meant = facts.symbols.unwrapWide(value).asMeant();
  return type->isUnsignedIntegerType() && facts.context.getIntWidth(type) == 32 &&
         (facts.symbols.rangeOf(meant).lowest > INT32_MAX ||
          (facts.symbols.rangeOf(meant).lowest < 0 &&
           llvm::any_of(meant.terms(), [](const auto &it) { return it.coefficient < 0; })));
}

bool IndexWriter::isTooLong() {
  if (++nodesVisited > MostNodes)
    builder.giveUp();
  return builder.hasFailed();
}

Code IndexWriter::part(const Expr &expr, const Stmt &place) {
  hoisting.requireHarmless(expr);
  hoisting.move(*invariance.motionOf(expr, loop));
  return hoisting.copyOut(expr, &place);
}

IndexWriter::Start IndexWriter::startOf(const Expr &index, Width width) {
  Start start;
  start.code = valueOf(index, width, start);
  return start;
}

Code IndexWriter::valueOf(const Expr &outer, Width width, Start &start) {
  QualType type = outer.getType().getUnqualifiedType();
  if (isTooLong())
    return {.type = type};
  auto noteSign = [&](const Polynomial &value, QualType of) {
    if (mayBeBelowZero(value, of, facts))
      start.mayWrap = start.hasModularStep = true;
  };
  // The operator above converts it as the language would.
  if (forms.isPart(outer)) {
    noteSign(facts.values.valueOf(written(outer)), written(outer).getType());
    return part(outer, *loop.stmt);
  }
  if (const Expr *operand = operandOf(outer)) {
    Code inner = valueOf(*operand, width, start);
    auto from = IntegerType::of(operand->getType(), facts.context);
    auto to = IntegerType::of(type, facts.context);
    if (!from || !to || (to->width < 32 && to->width != from->width))
      builder.giveUp();
    if (builder.hasFailed() || to->range().contains(from->range()) || to->width == 64)
      return inner;
    Code result = builder.converted(inner, type);
    start.hasModularStep = true;
    start.mayWrap |= result.mayLeaveType;
    return result;
  }
  if (variableOf(outer) == &counter) {
    noteSign(facts.tripsOf(loop).counter->start, type);
    return counterStartOf(loop, counter, builder, facts);
  }
  if (const Expr *definition = forms.definitionOf(outer)) {
    Code value = valueOf(*definition, width, start);
    expanded.insert(variableOf(outer));
    return forms.isPart(*definition) ? builder.converted(value, type) : value;
  }
  return valueOfOperator(outer, width, start);
}

Code IndexWriter::valueOfOperator(const Expr &expr, Width width, Start &start) {
  QualType type = expr.getType().getUnqualifiedType();
  QualType working = width == Width::Wide ? facts.context.LongLongTy : type;
  const auto *unary = dyn_cast<UnaryOperator>(&expr);
  const auto *binary = dyn_cast<BinaryOperator>(&expr);
  Code result{.type = type};
  if (unary && unary->getOpcode() == UO_Minus) {
    result = builder.negated(valueOf(*unary->getSubExpr(), width, start), working);
  } else if (binary && llvm::is_contained({BO_Add, BO_Sub, BO_Mul, BO_Shl}, binary->getOpcode())) {
    Code left = valueOf(*binary->getLHS(), width, start);
    result = builder.arithmetic(binary->getOpcode(), left, valueOf(*binary->getRHS(), width, start),
                                working);
  } else {
    builder.giveUp();
  }
  // An address is itself taken modulo 2^64.
  if (builder.hasFailed() || facts.context.getIntWidth(type) == 64)
    return result;
  bool wraps = type->isUnsignedIntegerType() ||
               facts.context.getLangOpts().isSignedOverflowDefined() ||
               (binary && binary->isShiftOp());
  start.hasModularStep |= wraps;
  start.mayWrap |= wraps && result.mayLeaveType;
  start.mayOverflow |= !wraps && result.mayLeaveType && !runsOnEveryIteration(expr, loop, facts);
  return result;
}

/// In a type that holds the true result, and not just its low bits, unless those will do.
Code IndexWriter::combined(BinaryOperatorKind opcode, const Code &left, const Code &right,
                           QualType type) {
  ASTContext &ast = facts.context;
  if (builder.hasFailed())
    return left;
  if (needs == Bits::Low)
    return builder.arithmetic(opcode, left, right, type);
  bool mayBeNegative =
      opcode == BO_Sub || left.range.lowest < 0 || (opcode != BO_Shl && right.range.lowest < 0);
  auto isWide = [&](QualType it) { return ast.getIntWidth(it) == 64; };
  // A step that was unsigned on its way to an `int` keeps its value.
  auto fits = [&](const Code &it) {
    return IntegerType::of(type, ast)->range().contains(it.range);
  };
  bool staysAsWritten = isWide(type) || ((type->isSignedIntegerType() || !mayBeNegative) &&
                                         fits(left) && (opcode == BO_Shl || fits(right)));
  return builder.arithmetic(
      opcode, left, right,
      staysAsWritten && (needs != Bits::Wide || isWide(type)) ? type : ast.LongLongTy);
}

IndexWriter::Step IndexWriter::sum(const Step &left, const Step &right, QualType type) {
  if (left.goesDown == right.goesDown)
    return {combined(BO_Add, left.amount, right.amount, type), left.goesDown};
  const Step &up = left.goesDown ? right : left;
  const Step &down = left.goesDown ? left : right;
  return {combined(BO_Sub, up.amount, down.amount, type)};
}

/// An unsigned value with its top bit set is taken to stand for a negative one.
Code IndexWriter::takenAsSigned(const Code &value) {
  Code result = builder.converted(value, facts.context.IntTy);
  if (result.mayLeaveType && needs != Bits::Low)
    builder.assume("each step of the index fits an int");
  return result;
}

IndexWriter::Step IndexWriter::counterStep() {
  const Stmt &update = *counterUpdateOf(loop, counter, facts)->at;
  if (auto unary = unaryOf(update))
    return {builder.number(1), UnaryOperator::isDecrementOp(unary->opcode)};
  BinaryOperation change = *binaryOf(update);
  // `i = i + s` is `i += s`.
  if (auto inner = change.opcode == BO_Assign ? binaryOf(written(*change.right)) : std::nullopt) {
    change = *inner;
    if (change.opcode == BO_Add && variableOf(*change.right) == &counter)
      std::swap(change.left, change.right);
  }
  if (!BinaryOperator::isAdditiveOp(change.arithmetic()) || variableOf(*change.left) != &counter ||
      !forms.isPart(*change.right) || !change.right->getType()->isIntegerType()) {
    builder.giveUp();
    return {};
  }
  Code amount = part(*change.right, *loop.increment);
  unsigned width = facts.context.getIntWidth(counter.getType());
  if (builder.hasFailed() || width < 32 || (width == 32 && amount.range.lowest > INT32_MAX / 2)) {
    builder.giveUp();
    return {};
  }
  // `i += -blockDim.x` goes down, though its amount is unsigned.
  Polynomial meant = facts.symbols.unwrapWide(facts.values.valueOf(*change.right)).asMeant();
  if (width == 32 &&
      (counter.getType()->isSignedIntegerType() || facts.symbols.rangeOf(meant).lowest < 0 ||
       facts.context.getIntWidth(amount.type) > 32))
    amount = counter.getType()->isSignedIntegerType()
                 ? builder.converted(amount, facts.context.IntTy)
                 : takenAsSigned(amount);
  return {amount, change.arithmetic() == BO_Sub};
}

Code IndexWriter::factorOf(const Expr &expr) {
  Code factor = part(expr, *loop.increment);
  // A factor that is widened before it is multiplied keeps its value.
  if (needs == Bits::Low || builder.hasFailed() || !factor.type->isUnsignedIntegerType() ||
      facts.context.getIntWidth(expr.getType()) == 64)
    return factor;
  // An unsigned factor that stands for a negative one shows that the index is meant to wrap.
  Interval meant = facts.symbols.rangeOf(
      facts.symbols.unwrapWide(facts.values.valueOf(written(expr))).asMeant());
  if (meant.highest <= 0 || factor.range.lowest > INT32_MAX / 2)
    builder.giveUp();
  bool mayBeNegative =
      meant.lowest < 0 && (!variableOf(expr) ||
                           mayBeBelowZero(facts.values.valueOf(written(expr)), factor.type, facts));
  return mayBeNegative ? takenAsSigned(factor) : factor;
}

/// Nothing for what stays the same.
std::optional<IndexWriter::Step> IndexWriter::changeOf(const Expr &outer) {
  if (isTooLong() || forms.isPart(outer))
    return std::nullopt;
  if (const Expr *inner = operandOf(outer) ? operandOf(outer) : forms.definitionOf(outer))
    return changeOf(*inner);
  if (variableOf(outer) == &counter)
    return counterStep();
  auto flipped = [](std::optional<Step> step) {
    return step ? std::optional(Step{step->amount, !step->goesDown}) : step;
  };
  if (const auto *unary = dyn_cast<UnaryOperator>(&outer))
    return flipped(changeOf(*unary->getSubExpr()));
  const auto &binary = *cast<BinaryOperator>(&outer);
  QualType type = binary.getType().getUnqualifiedType();
  auto left = changeOf(*binary.getLHS());
  auto right = changeOf(*binary.getRHS());
  if (binary.isAdditiveOp()) {
    right = binary.getOpcode() == BO_Sub ? flipped(right) : right;
    if (left && right)
      return sum(*left, *right, type);
    return left ? left : right;
  }
  const Expr &other = left ? *binary.getRHS() : *binary.getLHS();
  if (!left && !right)
    return std::nullopt;
  if (!forms.isPart(other) || (right && binary.isShiftOp())) {
    builder.giveUp();
    return std::nullopt;
  }
  Code factor = factorOf(other);
  return left ? Step{combined(binary.getOpcode(), left->amount, factor, type), left->goesDown}
              : Step{combined(BO_Mul, factor, right->amount, type), right->goesDown};
}

IndexWriter::Step IndexWriter::stepOf(const IndexSite &site, Bits needed) {
  // The step of a narrower part need not fit that part's type.
  bool hasWideIndex = llvm::any_of(site.indices, [&](const IndexSite::Index &it) {
    return it.expr->getType()->isIntegerType() &&
           facts.context.getIntWidth(it.expr->getType()) == 64;
  });
  needs = hasWideIndex ? Bits::Wide : needed;
  std::optional<Step> total;
  for (const IndexSite::Index &index : site.indices)
    if (auto step = changeOf(*index.expr); step && !builder.hasFailed()) {
      QualType type = index.expr->getType().getUnqualifiedType();
      type = facts.context.isPromotableIntegerType(type) ? facts.context.IntTy : type;
      step->amount =
          combined(BO_Mul, step->amount, builder.number(index.scale / site.elementSize), type);
      total = total ? sum(*total, *step, facts.context.LongLongTy) : step;
    }
  if (!total || builder.hasFailed() ||
      (needs != Bits::Low && total->amount.range.lowest > INT32_MAX / 2)) {
    builder.giveUp();
    return {};
  }
  if (total->amount.isLiteral && total->amount.range.lowest < 0)
    return {builder.number(-total->amount.range.lowest), !total->goesDown};
  return *total;
}

} // namespace clang::gputidy
