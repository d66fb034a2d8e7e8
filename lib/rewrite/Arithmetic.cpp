// The part of CodeBuilder that writes integer arithmetic, with a cast only where a value needs one.
#include "gpu-tidy/analysis/syntax/Identity.h"
#include "gpu-tidy/rewrite/CodeBuilder.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/ASTContext.h"

namespace clang::gputidy {
namespace {

Interval rangeOf(BinaryOperatorKind opcode, Interval a, Interval b) {
  if (opcode == BO_Add)
    return {a.lowest + b.lowest, a.highest + b.highest};
  if (opcode == BO_Sub)
    return {a.lowest - b.highest, a.highest - b.lowest};
  auto power = [](Integer exponent) {
    return Integer(1) << static_cast<unsigned>(std::clamp<Integer>(exponent, 0, 63));
  };
  return productOf(a, opcode == BO_Mul ? b : Interval{power(b.lowest), power(b.highest)});
}

StringRef suffixOf(QualType type) {
  constexpr std::pair<BuiltinType::Kind, const char *> Suffixes[] = {
      {BuiltinType::UInt, "u"},
      {BuiltinType::Long, "L"},
      {BuiltinType::ULong, "UL"},
      {BuiltinType::LongLong, "LL"},
      {BuiltinType::ULongLong, "ULL"}};
  for (auto [kind, suffix] : Suffixes)
    if (type->isSpecificBuiltinType(kind))
      return suffix;
  return "";
}

} // namespace

IntegerType CodeBuilder::integerType(QualType type) {
  auto integer = IntegerType::of(type, ast);
  if (!integer)
    giveUp();
  return integer.value_or(IntegerType{});
}

QualType CodeBuilder::commonType(QualType a, QualType b) const {
  for (QualType *type : {&a, &b})
    if (ast.isPromotableIntegerType(*type))
      *type = ast.getPromotedIntegerType(*type);
  if (ast.getIntWidth(a) != ast.getIntWidth(b))
    return ast.getIntWidth(a) > ast.getIntWidth(b) ? a : b;
  return a->isUnsignedIntegerOrEnumerationType() ? a : b;
}

/// An enumeration may have operators of the user's.
void CodeBuilder::requireBuiltIn(BinaryOperatorKind opcode, const Code &left, const Code &right) {
  DeclarationName name =
      ast.DeclarationNames.getCXXOperatorName(BinaryOperator::getOverloadedOperator(opcode));
  for (const Code *operand : {&left, &right})
    if (const EnumDecl *type = operand->type.isNull() ? nullptr : operand->type->getAsEnumDecl())
      if (!names.isSystems(name) || llvm::any_of(type->getEnclosingNamespaceContext()->lookup(name),
                                                 [](const Decl *it) { return !isFromSystem(*it); }))
        giveUp();
}

Code CodeBuilder::number(Integer value) const {
  bool isInt = magnitude(value) <= INT32_MAX;
  return {toString(value) + (isInt ? "" : "LL"),
          value < 0 ? Precedence::Prefix : Precedence::Postfix,
          isInt ? ast.IntTy : ast.LongLongTy,
          {value, value},
          true};
}

Code CodeBuilder::literal(Integer value, QualType type) {
  // The lowest value of a type has no literal: its magnitude is of the next one.
  if (!integerType(type).range().contains({-std::min<Integer>(value, 0), magnitude(value)}) ||
      !integerType(type).range().contains({value, value}) ||
      (suffixOf(type).empty() && !type->isSpecificBuiltinType(BuiltinType::Int)))
    giveUp();
  return {toString(value) + suffixOf(type).str(),
          value < 0 ? Precedence::Prefix : Precedence::Postfix,
          type,
          {value, value},
          true};
}

Code CodeBuilder::castTo(const Code &code, QualType type) {
  Interval range = integerType(type).range();
  bool keepsValue = range.contains(code.range);
  if (code.isLiteral && keepsValue && !ast.isPromotableIntegerType(type) && type->isBuiltinType())
    return literal(code.range.lowest, type);
  Code result = cast("static_cast", typeName(type), code);
  result.type = type;
  result.range = keepsValue ? code.range : range;
  result.mayLeaveType = !keepsValue;
  result.isAwkward = true;
  result.uncast = std::make_shared<Code>(code);
  return result;
}

const Code &CodeBuilder::beforeConversionTo(const Code &code, QualType type) {
  return code.uncast && integerType(code.type).width >= integerType(type).width &&
                 !type->isBooleanType()
             ? beforeConversionTo(*code.uncast, type)
             : code;
}

Code CodeBuilder::converted(const Code &code, QualType type) {
  integerType(code.type);
  if (hasFailed() || integerType(type).range().contains(code.range)) {
    Code same = code;
    same.mayLeaveType = false;
    return same;
  }
  const Code &plain = beforeConversionTo(code, type);
  return &plain == &code ? castTo(code, type) : converted(plain, type);
}

Code CodeBuilder::exactly(const Code &code, QualType type) {
  if (hasFailed() || ASTContext::hasSameUnqualifiedType(code.type, type))
    return code;
  if (IntegerType::of(type, ast) && IntegerType::of(code.type, ast))
    return castTo(beforeConversionTo(code, type), type);
  Code result = cast("static_cast", typeName(type), code);
  result.type = type;
  return result;
}

/// Operands that the language itself converts to the type.
std::pair<Code, Code> CodeBuilder::meetingIn(QualType type, const Code &left, const Code &right) {
  Code a = beforeConversionTo(left, type);
  Code b = beforeConversionTo(right, type);
  auto meet = [&] { return isAlike(commonType(a.type, b.type), type); };
  for (Code *operand : {b.isLiteral ? &b : &a, b.isLiteral ? &a : &b})
    if (!meet() && !isAlike(commonType(operand->type, type), type))
      *operand = castTo(*operand, type);
  if (Code &cheaper =
          b.isLiteral && !a.isLiteral && integerType(type).range().contains(b.range) ? b : a;
      !meet())
    cheaper = castTo(cheaper, type);
  return {a, b};
}

std::optional<Code> CodeBuilder::simplified(BinaryOperatorKind opcode, const Code &left,
                                            const Code &right, QualType type) {
  if (left.isLiteral && right.isLiteral)
    if (Integer value = rangeOf(opcode, left.range, right.range).lowest;
        magnitude(value) <= INT64_MAX && integerType(type).range().contains({value, value}))
      return number(value);
  if (opcode == BO_Sub && left.original && right.original &&
      isSameExpression(*left.original, *right.original, ast))
    return number(0);
  Integer neutral = opcode == BO_Mul ? 1 : 0;
  if (right.is(neutral) || (left.is(0) && (opcode == BO_Mul || opcode == BO_Shl)))
    return converted(left, type);
  if ((left.is(neutral) && (opcode == BO_Add || opcode == BO_Mul)) ||
      (right.is(0) && opcode == BO_Mul))
    return converted(right, type);
  if (opcode == BO_Sub && left.is(0))
    return negated(right, type);
  if (opcode == BO_Mul && left.is(-1))
    return negated(right, type);
  if (BinaryOperator::isAdditiveOp(opcode) && right.isLiteral && right.range.lowest < 0)
    return arithmetic(opcode == BO_Add ? BO_Sub : BO_Add, left, number(-right.range.lowest), type);
  // `k - 1 - 1` is `k - 2`.
  const auto *tail = dyn_cast_or_null<BinaryOperator>(left.original);
  if (const auto *last = tail ? dyn_cast<IntegerLiteral>(tail->getRHS()) : nullptr;
      last && BinaryOperator::isAdditiveOp(opcode) && right.isLiteral && tail->isAdditiveOp() &&
      type->isSignedIntegerType() && ASTContext::hasSameUnqualifiedType(tail->getType(), type) &&
      last->getBeginLoc().isFileID() && tail->getOperatorLoc().isFileID()) {
    Integer size = last->getValue().getZExtValue();
    Integer sum = (tail->getOpcode() == BO_Add ? size : -size) +
                  (opcode == BO_Add ? right.range.lowest : -right.range.lowest);
    if (magnitude(sum) <= INT32_MAX)
      return arithmetic(BO_Add, copyBare(*tail->getLHS(), *tail), number(sum), type);
  }
  // `t + -s` is `t - s`.
  const auto *sign = dyn_cast_or_null<UnaryOperator>(right.original);
  if (opcode == BO_Add && sign && sign->getOpcode() == UO_Minus && !right.isLiteral &&
      right.type->isSignedIntegerType())
    if (Code size = copyBare(*sign->getSubExpr(), *sign); size.type->isSignedIntegerType())
      return arithmetic(BO_Sub, left, size, type);
  // People write `t + 1` and `t - 1`, not `1 + t` and `-1 + t`.
  if (opcode == BO_Add && left.isLiteral && !right.isLiteral)
    return arithmetic(opcode, right, left, type);
  return std::nullopt;
}

Code CodeBuilder::arithmetic(BinaryOperatorKind opcode, const Code &left, const Code &right,
                             QualType type) {
  IntegerType wanted = integerType(type);
  requireBuiltIn(opcode, left, right);
  Code a = converted(left, type);
  Code b = opcode == BO_Shl ? converted(right, right.type) : converted(right, type);
  if (hasFailed())
    return a;
  if (auto simple = simplified(opcode, left, right, type))
    return *simple;
  Interval exact = rangeOf(opcode, a.range, b.range);
  QualType natural = opcode == BO_Shl ? commonType(a.type, a.type) : commonType(a.type, b.type);
  Interval room = integerType(natural).range();
  bool isExactAsItIs = room.contains(exact) && room.contains(a.range) && room.contains(b.range);
  if (!isExactAsItIs && opcode == BO_Shl) {
    a = isAlike(natural, type) ? a : castTo(a, type);
    natural = type;
  } else if (!isExactAsItIs) {
    // Unsigned arithmetic of the same width gives the same bits, so one cast at the end will do.
    natural = commonType(beforeConversionTo(a, type).type, beforeConversionTo(b, type).type);
    if (integerType(natural).isSigned || integerType(natural).width != wanted.width)
      natural = type;
    std::tie(a, b) = meetingIn(natural, a, b);
  }
  Code result = binary(opcode, a, b, natural);
  room = integerType(natural).range();
  result.range = room.contains(exact) ? exact : room;
  result.isAwkward |= opcode == BO_Sub && llvm::any_of(a.variables, [&](const Decl *it) {
                        return llvm::is_contained(b.variables, it);
                      });
  result = converted(result, type);
  result.mayLeaveType = !wanted.range().contains(exact);
  result.range = result.mayLeaveType ? wanted.range() : exact;
  return result;
}

Code CodeBuilder::negated(const Code &operand, QualType type) {
  Code value = converted(operand, type);
  if (hasFailed())
    return value;
  Interval exact{-value.range.highest, -value.range.lowest};
  Interval room = integerType(type).range();
  if (value.isLiteral && room.contains(exact))
    return number(exact.lowest);
  Code result = prefix(
      UO_Minus, isAlike(commonType(value.type, value.type), type) ? value : castTo(value, type));
  result.type = type;
  result.mayLeaveType = !room.contains(exact);
  result.range = result.mayLeaveType ? room : exact;
  result.isAwkward |= value.precedence == Precedence::Prefix;
  return result;
}

Code CodeBuilder::comparison(BinaryOperatorKind opcode, const Code &left, const Code &right,
                             QualType type) {
  if (left.isLiteral && !right.isLiteral)
    return comparison(BinaryOperator::reverseComparisonOp(opcode), right, left, type);
  requireBuiltIn(opcode, left, right);
  if (hasFailed())
    return left;
  if (!IntegerType::of(type, ast)) {
    auto side = [&](const Code &it) {
      return type->isPointerType() || it.is(0) ? it : exactly(it, type);
    };
    return binary(opcode, side(left), side(right), ast.BoolTy);
  }
  Code a = converted(left, type);
  Code b = converted(right, type);
  if (hasFailed())
    return a;
  if (Interval room = integerType(commonType(a.type, b.type)).range();
      a.uncast || b.uncast || !room.contains(a.range) || !room.contains(b.range))
    std::tie(a, b) = meetingIn(type, a, b);
  Code result = binary(opcode, a, b, ast.BoolTy);
  result.isAwkward |= llvm::any_of(
      a.variables, [&](const Decl *it) { return llvm::is_contained(b.variables, it); });
  return result;
}

} // namespace clang::gputidy
