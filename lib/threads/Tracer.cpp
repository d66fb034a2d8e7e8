// The part of Tracer that evaluates expressions.
#include "Tracer.h"

#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/analysis/syntax/LValueUse.h"
#include "gpu-tidy/analysis/syntax/Operation.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/RecordLayout.h"

namespace clang::gputidy {
namespace {

struct Field {
  const NamedDecl *decl = nullptr;
  /// It is the last of an array that is named for strides.
  bool isLastStride = false;
};

/// The innermost field at an offset, or the one that is named for strides.
Field fieldAt(QualType type, Integer offset, const ASTContext &context) {
  const CXXRecordDecl *record = context.getBaseElementType(type)->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || record->isInvalidDecl())
    return {};
  const ASTRecordLayout &layout = context.getASTRecordLayout(record);
  offset %= std::max<Integer>(layout.getSize().getQuantity(), 1);
  for (const FieldDecl *field : record->fields()) {
    Integer within = offset - (layout.getFieldOffset(field->getFieldIndex()) / 8);
    Integer size = context.getTypeSizeInChars(field->getType()).getQuantity();
    if (within < 0 || within >= size || field->isZeroSize(context))
      continue;
    if (field->getName().contains_insensitive("strides"))
      return {field, within + context.getTypeAlignInChars(field->getType()).getQuantity() == size};
    Field inner = fieldAt(field->getType(), within, context);
    return inner.decl ? inner : Field{field};
  }
  for (const CXXBaseSpecifier &base : record->bases())
    if (const CXXRecordDecl *parent = base.getType()->getAsCXXRecordDecl(); !base.isVirtual())
      if (Integer within = offset - layout.getBaseClassOffset(parent).getQuantity();
          within >= 0 && within < context.getASTRecordLayout(parent).getDataSize().getQuantity())
        return fieldAt(base.getType(), within, context);
  return {};
}

} // namespace

Polynomial Tracer::newSymbol() {
  return table.intern(
      {.kind = Symbol::Kind::Named, .since = {nullptr, ++objects}, .decl = &user.function});
}

Polynomial Tracer::newObject() {
  Polynomial address = newSymbol();
  memory.add(address);
  return address;
}

Polynomial Tracer::temporaryFor(const Expr &value) {
  Polynomial address = newObject();
  initialise(address, value.getType(), value);
  return address;
}

Polynomial Tracer::readUntraced(const Polynomial &address, QualType type) {
  const Symbol *object = table.match(address.variablePart(), Symbol::Kind::Named);
  if (!object || !object->operands.empty() || object->since.index != 0 ||
      !holdsAlike(*object->decl))
    return Polynomial::unknown();
  const auto *method = dyn_cast<CXXMethodDecl>(object->decl);
  Field field = fieldAt(method ? method->getFunctionObjectParameterType()
                               : cast<ValueDecl>(object->decl)->getType().getNonReferenceType(),
                        address.constantTerm(), context);
  // Only a run knows such a view's layout. The usual one has neighbours along its last index.
  if (field.isLastStride)
    return 1;
  return table.intern(
      {.kind = Symbol::Kind::Named,
       .type = integerType(type),
       .operands = {address},
       .decl = field.decl && field.decl->getIdentifier() ? field.decl : object->decl});
}

Polynomial Tracer::read(const Polynomial &address, QualType type) {
  TracedMemory::Contents contents = memory.read(address, sizeOf(type).value_or(0));
  return contents.isElsewhere && contents.value.isKnown() ? readUntraced(contents.value, type)
                                                          : contents.value;
}

void Tracer::write(const Polynomial &address, QualType type, const Polynomial &value) {
  memory.write(address, sizeOf(type).value_or(0), {value});
}

Polynomial Tracer::heldBy(const Expr &lvalue) {
  if (lvalue.isGLValue())
    return read(addressOf(lvalue), lvalue.getType());
  auto site = CallSite::of(lvalue);
  return site ? enter(*site, Polynomial::unknown()) : Polynomial::unknown();
}

Polynomial Tracer::heldBefore(const UnaryOperator &step) {
  Polynomial before = read(addressOf(*step.getSubExpr()), step.getType());
  assign(step);
  return before;
}

/// Null stands for `this`.
Polynomial Tracer::addressOfCapture(const ValueDecl *variable) {
  const CXXRecordDecl &closure = *cast<CXXMethodDecl>(frame->function)->getParent();
  llvm::DenseMap<const ValueDecl *, FieldDecl *> fields;
  FieldDecl *self = nullptr;
  closure.getCaptureFields(fields, self);
  const FieldDecl *field = variable ? fields.lookup(variable) : self;
  if (!field)
    return Polynomial::unknown();
  Polynomial address = frame->self + offsetOf(*field);
  bool isIndirect =
      variable ? field->getType()->isReferenceType() : field->getType()->isPointerType();
  return isIndirect ? read(address, context.VoidPtrTy) : address;
}

Polynomial Tracer::addressOfThis(const CXXThisExpr & /*self*/) {
  return isLambdaCallOperator(frame->function) ? addressOfCapture(nullptr) : frame->self;
}

Polynomial Tracer::addressOf(const ValueDecl &decl) {
  if (auto own = frame->variables.find(&decl); own != frame->variables.end())
    return frame->addresses[own->second];
  if (decl.isDefinedOutsideFunctionOrMethod())
    return named(decl);
  if (isLambdaCallOperator(frame->function))
    if (Polynomial captured = addressOfCapture(&decl); captured.isKnown())
      return captured;
  const auto *binding = dyn_cast<BindingDecl>(&decl);
  return binding && binding->getBinding() ? addressOf(*binding->getBinding())
                                          : Polynomial::unknown();
}

/// For an object of the user's function. One that is made there, and then left alone, is made
/// again.
Polynomial Tracer::addressInUser(const Expr &lvalue) {
  const VarDecl *variable = variableOf(lvalue);
  if (!variable)
    return Polynomial::unknown();
  const Expr *init = user.tree.declarationOf(*variable) ? variable->getInit() : nullptr;
  return init && !user.variables.isAssigned(*variable) && !hasStopped()
             ? place(variable->getType(), init)
             : named(*variable->getCanonicalDecl());
}

Polynomial Tracer::addressOf(const Expr &outer) {
  const Expr &lvalue = *outer.IgnoreParens();
  if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(&lvalue))
    return temporaryFor(*temporary->getSubExpr());
  if (lvalue.isPRValue() || (isInUser() && lvalue.getType()->isScalarType() && &lvalue != userCall))
    return temporaryFor(lvalue);
  if (const auto *name = dyn_cast<DeclRefExpr>(&lvalue))
    return isInUser() ? addressInUser(lvalue) : addressOf(*name->getDecl());
  if (const auto *member = dyn_cast<MemberExpr>(&lvalue))
    if (const auto *field = dyn_cast<FieldDecl>(member->getMemberDecl());
        field && field->getType()->isReferenceType())
      return read(
          (member->isArrow() ? valueOf(*member->getBase()) : addressOf(*member->getBase())) +
              offsetOf(*field),
          context.VoidPtrTy);
  if (auto site = CallSite::of(lvalue))
    return enter(*site, Polynomial::unknown());
  if (assignedBy(lvalue))
    return assign(lvalue);
  if (const auto *choice = dyn_cast<ConditionalOperator>(&lvalue)) {
    auto holds = truthOf(*choice->getCond());
    return holds ? addressOf(*holds ? *choice->getTrueExpr() : *choice->getFalseExpr())
                 : Polynomial::unknown();
  }
  if (const auto *sequence = dyn_cast<BinaryOperator>(&lvalue); sequence && sequence->isCommaOp()) {
    runExpression(*sequence->getLHS());
    return addressOf(*sequence->getRHS());
  }
  return addressOfPart(lvalue);
}

/// A built-in assignment, increment or decrement. Returns the address that it writes to.
Polynomial Tracer::assign(const Expr &assignment) {
  const Expr &target = *assignedBy(assignment);
  QualType type = target.getType();
  Polynomial address = addressOf(target);
  auto binary = binaryOf(assignment);
  Polynomial value = binary ? valueOf(*binary->right) : 1;
  if (!binary)
    value = arithmetic(cast<UnaryOperator>(assignment).isIncrementOp() ? BO_Add : BO_Sub,
                       read(address, type), value, type);
  else if (binary->opcode != BO_Assign)
    value = arithmetic(binary->arithmetic(), read(address, type), value, type);
  write(address, type, value);
  return address;
}

std::optional<bool> Tracer::truthOf(const Expr &outer) {
  const Expr &condition = *outer.IgnoreParens();
  if (bool holds = false; condition.EvaluateAsBooleanCondition(holds, context))
    return holds;
  if (const auto *logic = dyn_cast<BinaryOperator>(&condition); logic && logic->isLogicalOp()) {
    bool decisive = logic->getOpcode() == BO_LOr;
    auto left = truthOf(*logic->getLHS());
    auto right = left == decisive ? left : truthOf(*logic->getRHS());
    return left || right == decisive ? right : std::nullopt;
  }
  auto test = comparisonOf(condition);
  auto slack = test ? test->slack.constant() : std::nullopt;
  return slack ? std::optional(test->holdsFor(*slack)) : std::nullopt;
}

Polynomial Tracer::compute(const Expr &expr) {
  if (isInUser())
    return expr.isGLValue() ? user.values.valueAt(expr, user.flow.positionOf(*userCall))
                            : user.values.valueOf(expr);
  if (hasStopped())
    return Polynomial::unknown();
  const auto *binary = dyn_cast<BinaryOperator>(&expr);
  const auto *unary = dyn_cast<UnaryOperator>(&expr);
  const auto *cast = dyn_cast<CastExpr>(&expr);
  if ((binary && binary->isAssignmentOp()) || (unary && unary->isPrefix()))
    return read(assign(expr), expr.getType());
  if (binary && binary->isCommaOp())
    runExpression(*binary->getLHS());
  if ((binary && (binary->isComparisonOp() || binary->isLogicalOp())) ||
      (unary && unary->getOpcode() == UO_LNot) ||
      (cast && cast->getCastKind() == CK_IntegralToBoolean)) {
    auto holds = truthOf(cast ? *cast->getSubExpr() : expr);
    return holds ? Polynomial(*holds ? 1 : 0) : Polynomial::unknown();
  }
  if (cast && !cast->path_empty() && expr.getType()->isPointerType())
    return valueOf(*cast->getSubExpr()) + offsetOf(*cast);
  if (const auto *choice = dyn_cast<ConditionalOperator>(&expr))
    if (auto holds = truthOf(*choice->getCond()))
      return valueOf(*holds ? *choice->getTrueExpr() : *choice->getFalseExpr());
  return Evaluator::compute(expr);
}

} // namespace clang::gputidy
