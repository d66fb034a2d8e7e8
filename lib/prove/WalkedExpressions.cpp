// The part of Walker that works out values and conditions.
#include "Walker.h"

#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/analysis/syntax/Operation.h"

#include "clang/AST/RecordLayout.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::gputidy {

constexpr Limit ListedElements{64, "elements of an initializer"};

Polynomial Walker::constantOf(const Expr &expr) {
  if (auto number = integerConstantOf(expr, context); number && number->getBitWidth() <= 64)
    return number->isSigned() ? Integer(number->getSExtValue()) : Integer(number->getZExtValue());
  return Polynomial::unknown();
}

Polynomial Walker::valueOf(const Expr &expr) {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (!takesStep())
    return 0;
  Polynomial value = compute(*expr.IgnoreParens());
  if (value.isKnown())
    return value;
  return expr.getType()->isVoidType() ? Polynomial() : terms.opaque(expr.getType());
}

Polynomial Walker::contentsOf(const Expr &expr) {
  if (auto index = threadIndexOfType(expr.getType()))
    return indexValue(*index);
  if (!expr.isGLValue())
    return valueOf(expr);
  const Expr &bare = *expr.IgnoreParens();
  if (const auto *name = dyn_cast<DeclRefExpr>(&bare)) {
    if (!frame->variables.contains(name->getDecl()) && name->getType().isConstQualified())
      if (Polynomial number = constantOf(*name); number.isKnown())
        return number;
  } else if (auto index = threadIndexOf(bare)) {
    return indexValue(*index);
  } else if (const auto *choice = dyn_cast<ConditionalOperator>(&bare)) {
    Polynomial first;
    Polynomial second;
    Guard condition = conditionOf(*choice->getCond());
    branch(
        condition, [&] { first = contentsOf(*choice->getTrueExpr()); },
        [&] { second = contentsOf(*choice->getFalseExpr()); });
    Polynomial value = terms.choice(condition, first, second);
    return value.isKnown() ? value : terms.opaque(expr.getType());
  }
  return load(slotOf(bare), expr.getType(), bare);
}

Polynomial Walker::valueFor(QualType type, const Expr &expr) {
  return type->isReferenceType() && expr.isGLValue() ? addressOf(slotOf(expr)) : contentsOf(expr);
}

void Walker::discard(const Expr &expr) {
  if (expr.isGLValue())
    slotOf(expr);
  else
    valueOf(expr);
}

Guard Walker::conditionOf(const Expr &outer) {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (!takesStep())
    return Never;
  const Expr &expr = *outer.IgnoreParens();
  if (const auto *unary = dyn_cast<UnaryOperator>(&expr); unary && unary->getOpcode() == UO_LNot)
    return guards.negated(conditionOf(*unary->getSubExpr()));
  const auto *binary = dyn_cast<BinaryOperator>(&expr);
  if (binary && binary->isLogicalOp()) {
    bool isAnd = binary->getOpcode() == BO_LAnd;
    Guard left = conditionOf(*binary->getLHS());
    Guard right = Never;
    branch(
        isAnd ? left : guards.negated(left), [&] { right = conditionOf(*binary->getRHS()); },
        [] {});
    return isAnd ? guards.both(left, right) : joined(left, right);
  }
  if (binary && (binary->isRelationalOp() || binary->isEqualityOp())) {
    Polynomial left = valueOf(*binary->getLHS());
    Polynomial right = valueOf(*binary->getRHS());
    sightOperator(*binary, binary->getOpcode(), left, right);
    return terms.relation(binary->getOpcode(), left, right, binary->getLHS()->getType());
  }
  return terms.relation(BO_NE, contentsOf(expr), 0, expr.getType());
}

Polynomial Walker::computeCast(const CastExpr &cast) {
  const Expr &operand = *cast.getSubExpr();
  switch (cast.getCastKind()) {
  case CK_LValueToRValue:
    return contentsOf(operand);
  case CK_ArrayToPointerDecay:
    return addressOf(slotOf(operand));
  case CK_NoOp:
  case CK_UserDefinedConversion:
  case CK_ConstructorConversion:
  case CK_AddressSpaceConversion:
    return contentsOf(operand);
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return cast.getType()->isPointerType() ? valueOf(operand) + terms.offsetOf(cast)
                                           : Polynomial::unknown();
  case CK_ToVoid:
  case CK_NullToPointer:
    discard(operand);
    return 0;
  case CK_FunctionToPointerDecay:
    return Polynomial::unknown();
  default:
    break;
  }
  size_t outer = widened.size();
  sightWidening(cast);
  Polynomial value = contentsOf(operand);
  widened.truncate(outer);
  auto narrow = terms.integerType(cast.getType());
  if (narrow && narrow->width > 1 && narrow->width <= 32 && terms.has(value, Role::Ballot)) {
    sight(Sighting::Kind::NarrowedBallot, cast, value);
    return terms.derived(CK_IntegralCast, value, cast.getType());
  }
  return terms.convert(value, operand.getType(), cast.getType());
}

Polynomial Walker::computeUnary(const UnaryOperator &unary) {
  const Expr &operand = *unary.getSubExpr();
  switch (unary.getOpcode()) {
  case UO_AddrOf:
    return addressOf(slotOf(operand));
  case UO_Minus:
    return terms.compute(BO_Sub, 0, valueOf(operand), unary.getType());
  case UO_Not:
    return terms.compute(BO_Sub, -1, valueOf(operand), unary.getType());
  case UO_LNot:
    return terms.flag(conditionOf(unary));
  case UO_PostInc:
  case UO_PostDec: {
    Polynomial before;
    assign(unary, &before);
    return before;
  }
  case UO_Plus:
  case UO_Extension:
    return valueOf(operand);
  default:
    return terms.derived(unary.getOpcode(), contentsOf(operand), unary.getType());
  }
}

Polynomial Walker::operate(const Expr &expr, BinaryOperatorKind opcode, const Polynomial &a,
                           const Polynomial &b, QualType type) {
  sightOperator(expr, opcode, a, b);
  // What is shifted out of a ballot is no longer one.
  bool endsBallot = (opcode == BO_Shr || opcode == BO_Div) && terms.has(a, Role::Ballot);
  Polynomial value = endsBallot ? Polynomial::unknown() : terms.compute(opcode, a, b, type);
  return value.isKnown()
             ? value
             : terms.opaque(type, (terms.rolesOf(a) | terms.rolesOf(b)) & ~Role::Ballot);
}

Polynomial Walker::computeBinary(const BinaryOperator &binary) {
  BinaryOperatorKind opcode = binary.getOpcode();
  if (opcode == BO_Comma) {
    discard(*binary.getLHS());
    return valueOf(*binary.getRHS());
  }
  if (binary.isLogicalOp() || binary.isRelationalOp() || binary.isEqualityOp())
    return terms.flag(conditionOf(binary));
  if (binary.isAssignmentOp())
    return held(assign(binary), binary.getType());
  Polynomial left = contentsOf(*binary.getLHS());
  Polynomial right = contentsOf(*binary.getRHS());
  QualType pointer = binary.getRHS()->getType();
  if (!pointer->isPointerType())
    return operate(binary, opcode, left, right, binary.getType());
  if (opcode == BO_Add)
    return operate(binary, opcode, right, left, binary.getType());
  return terms.has(left - right, Role::Object)
             ? Polynomial::unknown()
             : (left - right).dividedBy(bytesOf(pointer->getPointeeType()));
}

/// Of an lvalue, it gives the address.
Polynomial Walker::computeChoice(const AbstractConditionalOperator &choice) {
  if (const auto *brief = dyn_cast<BinaryConditionalOperator>(&choice))
    frame->bound[brief->getOpaqueValue()] =
        temporary(brief->getCommon()->getType(), contentsOf(*brief->getCommon())).object;
  auto armOf = [&](const Expr &arm) {
    return choice.isGLValue() ? addressOf(slotOf(arm)) : valueOf(arm);
  };
  Polynomial first;
  Polynomial second;
  Guard condition = conditionOf(*choice.getCond());
  branch(
      condition, [&] { first = armOf(*choice.getTrueExpr()); },
      [&] { second = armOf(*choice.getFalseExpr()); });
  return terms.choice(condition, first, second);
}

Polynomial Walker::computeList(const InitListExpr &list) {
  QualType type = list.getType();
  if (list.isTransparent() || (type->isScalarType() && list.getNumInits() == 1))
    return contentsOf(*list.getInit(0));
  std::vector<ValuePart> parts = {{0, bytesOf(type), 0}};
  const auto *record = type->getAsCXXRecordDecl();
  if (ListedElements.isPassedBy(list.getNumInits()) ||
      (record && (record->getNumBases() > 0 || record->isUnion() ||
                  llvm::any_of(record->fields(), std::mem_fn(&FieldDecl::isBitField))))) {
    for (const Expr *element : list.inits().take_front(ListedElements.most))
      discard(*element);
    return Polynomial::unknown();
  }
  if (record) {
    for (auto [field, element] : llvm::zip(record->fields(), list.inits()))
      parts.push_back({terms.offsetOf(*field).constantTerm(), bytesOf(field->getType()),
                       valueFor(field->getType(), *element)});
  } else {
    Integer offset = 0;
    for (const Expr *element : list.inits()) {
      parts.push_back({offset, bytesOf(element->getType()), contentsOf(*element)});
      offset += parts.back().size;
    }
  }
  return terms.assembled(std::move(parts));
}

Polynomial Walker::computeClosure(const LambdaExpr &lambda) {
  std::vector<ValuePart> parts;
  for (auto [field, init] : llvm::zip(lambda.getLambdaClass()->fields(), lambda.capture_inits()))
    if (init)
      parts.push_back({terms.offsetOf(*field).constantTerm(), bytesOf(field->getType()),
                       valueFor(field->getType(), *init)});
  return terms.assembled(std::move(parts));
}

Polynomial Walker::compute(const Expr &expr) {
  if (const auto *cast = dyn_cast<CastExpr>(&expr))
    return computeCast(*cast);
  if (const auto *literal = dyn_cast<IntegerLiteral>(&expr))
    return Integer(literal->getValue().getLimitedValue());
  if (const auto *binary = dyn_cast<BinaryOperator>(&expr))
    return computeBinary(*binary);
  if (const auto *unary = dyn_cast<UnaryOperator>(&expr))
    return computeUnary(*unary);
  if (auto index = threadIndexOf(expr))
    return indexValue(*index);
  if (const auto *construction = dyn_cast<CXXConstructExpr>(&expr))
    return construct(*construction);
  if (auto site = CallSite::of(expr))
    return call(*site);
  if (const auto *literal = dyn_cast<FloatingLiteral>(&expr))
    return terms.real(literal->getValueAsApproximateDouble());
  if (const auto *choice = dyn_cast<AbstractConditionalOperator>(&expr))
    return computeChoice(*choice);
  if (const auto *list = dyn_cast<InitListExpr>(&expr))
    return computeList(*list);
  if (const auto *lambda = dyn_cast<LambdaExpr>(&expr))
    return computeClosure(*lambda);
  if (isa<CXXThisExpr>(expr)) {
    const auto *closure = dyn_cast<CXXRecordDecl>(frame->function->getDeclContext());
    if (!closure || !closure->isLambda())
      return frame->self;
    llvm::DenseMap<const ValueDecl *, FieldDecl *> captures;
    FieldDecl *field = nullptr;
    closure->getCaptureFields(captures, field);
    Polynomial address = field ? frame->self + terms.offsetOf(*field) : Polynomial::unknown();
    return field && field->getType()->isPointerType() ? held(slotAt(address), field->getType())
                                                      : address;
  }
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr, CXXNullPtrLiteralExpr, GNUNullExpr>(expr))
    return 0;
  if (const auto *shared = dyn_cast<OpaqueValueExpr>(&expr))
    return frame->bound.contains(shared) ? held({frame->bound[shared], 0}, expr.getType())
                                         : Polynomial::unknown();
  if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(&expr))
    return valueOf(*argument->getExpr());
  if (const auto *member = dyn_cast<CXXDefaultInitExpr>(&expr))
    return valueOf(*member->getExpr());
  if (isa<ExprWithCleanups, CXXBindTemporaryExpr, CompoundLiteralExpr>(expr))
    return contentsOf(*cast<Expr>(*expr.child_begin()));
  if (const auto *block = dyn_cast<StmtExpr>(&expr)) {
    const Stmt *last = block->getSubStmt()->body_back();
    for (const Stmt *statement : block->getSubStmt()->body())
      if (statement != last || !isa<Expr>(last))
        walk(statement);
    return isa_and_nonnull<Expr>(last) ? contentsOf(*cast<Expr>(last)) : Polynomial::unknown();
  }
  if (Polynomial number = constantOf(expr); number.isKnown())
    return number;
  if (expr.HasSideEffects(context))
    order(Ordering::Kind::Block, true);
  return Polynomial::unknown();
}

} // namespace clang::gputidy
