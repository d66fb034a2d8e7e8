#include "gpu-tidy/analysis/memory/Origins.h"

#include "gpu-tidy/analysis/syntax/LValueUse.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/ExprCXX.h"

namespace clang::gputidy {
namespace {

using Kind = Origin::Kind;

Origin join(std::optional<Origin> known, Origin another) {
  return !known || *known == another ? another : Origin{};
}

bool isAddress(const Expr &expr) {
  return expr.getType()->isPointerType() || expr.getType()->isArrayType();
}

/// For `p + i`, `p - i`, `p++` and casts between pointer types, the `p`; otherwise null.
const Expr *derivedFrom(const Expr &pointer) {
  if (const auto *cast = dyn_cast<CastExpr>(&pointer))
    return isAddress(*cast->getSubExpr()) && cast->getCastKind() != CK_LValueBitCast
               ? cast->getSubExpr()
               : nullptr;
  if (const auto *full = dyn_cast<FullExpr>(&pointer))
    return full->getSubExpr();
  if (const auto *list = dyn_cast<InitListExpr>(&pointer))
    return list->getNumInits() == 1 ? list->getInit(0) : nullptr;
  if (auto unary = unaryOf(pointer))
    return unary->steps() ? unary->operand : nullptr;
  auto binary = binaryOf(pointer);
  if (!binary)
    return nullptr;
  if (binary->opcode == BO_Comma || binary->opcode == BO_Assign)
    return binary->right;
  if (!BinaryOperator::isAdditiveOp(binary->arithmetic()))
    return nullptr;
  return isAddress(*binary->right) ? binary->right : binary->left;
}

bool isDerivedFrom(const Expr &pointer, const VarDecl &variable) {
  const Expr *base = derivedFrom(*pointer.IgnoreParens());
  return base ? isDerivedFrom(*base, variable) : variableOf(pointer) == &variable;
}

} // namespace

const VarDecl *Origin::variable() const {
  return kind == Kind::Variable ? cast<VarDecl>(decl) : nullptr;
}

Origin Origin::of(const VarDecl &variable) {
  return {Kind::Variable, variable.getCanonicalDecl(), nullptr,
          variable.hasLocalStorage() && !isSharedVariable(variable)};
}

const FunctionDecl *Origin::parameterOwner() const {
  if (kind != Kind::Pointee && kind != Kind::Indirect)
    return nullptr;
  const auto *parameter = dyn_cast<ParmVarDecl>(decl);
  return parameter ? enclosingFunction(*parameter) : dyn_cast<FunctionDecl>(decl);
}

std::string Origin::name() const {
  if (isa_and_nonnull<FunctionDecl>(decl))
    return field ? identifierOf(field).str() : "this";
  if (!field)
    return identifierOf(decl).str();
  return (identifierOf(decl) + (decl->getType()->isPointerType() ? "->" : ".") +
          identifierOf(field))
      .str();
}

Origin Origins::targetOf(const VarDecl &variable) {
  const FunctionDecl *owner = enclosingFunction(variable);
  if (!owner || !variable.hasLocalStorage() || isSharedVariable(variable))
    return isReadOnlyVariable(variable) && !variable.getAnyInitializer()
               ? Origin{Kind::Indirect, &variable}
               : Origin{};
  bool isReference = variable.getType()->isReferenceType();
  // An entry is Unknown while it is worked out, which ends cycles such as swapped pointers.
  if (auto [entry, isNew] = targets.try_emplace(&variable); !isNew)
    return entry->second;

  bool isOnHost = isHostVariable(variable);
  // A lambda that captures a reference by copy has the object to itself.
  if (isOnHost && isReference && variables.isUsedInLambda(variable) &&
      !variables.isCapturedByReference(variable))
    return targets[&variable] = Origin::of(variable);
  std::optional<Origin> target;
  if (isa<ParmVarDecl>(variable))
    target = Origin{Kind::Pointee, &variable};
  else if (const Expr *initializer = variable.getInit())
    target = isReference ? ofLValue(*initializer, *owner) : ofPointer(*initializer, *owner);
  if (isReference) {
    if (target && target->kind == Kind::Temporary)
      target = Origin::of(variable);
  } else if (variables.isEverChanged(variable) && variables.isAddressTaken(variable)) {
    target = Origin{};
  } else if (variables.isEverChanged(variable)) {
    for (const Expr *value : variables.valuesAssignedTo(variable))
      if (!isDerivedFrom(*value, variable))
        target = join(target, ofPointer(*value, *owner));
  }
  // A lambda may leave its parameter here, and what held for that ends with the call.
  if (const FunctionDecl *chooser = target ? target->parameterOwner() : nullptr;
      chooser && !chooser->Encloses(owner))
    target = Origin{};
  // Whatever an allocator gave the host, it stays the same while a kernel runs.
  if (isOnHost && !isReference && !variables.isCapturedByReference(variable) &&
      target.value_or(Origin{}).kind == Kind::Unknown && !variables.isChangedInLambda(variable))
    target = Origin{Kind::Indirect, &variable};
  return targets[&variable] = target.value_or(Origin{});
}

static bool holdsField(QualType type, const FieldDecl &field) {
  const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return record && record->hasDefinition() &&
         (declaresSameEntity(record, field.getParent()) ||
          llvm::any_of(record->fields(),
                       [&](const FieldDecl *it) { return holdsField(it->getType(), field); }) ||
          llvm::any_of(record->bases(), [&](const CXXBaseSpecifier &it) {
            return holdsField(it.getType(), field);
          }));
}

/// As `std::swap` does, or an assignment of the whole record.
static bool mayReplaceHolder(const CallSite &call, const FieldDecl &field) {
  if (!call.callee || (!isFromSystem(*call.callee) && !call.callee->isDefaulted()) ||
      isa<CXXConstructorDecl>(call.callee))
    return false;
  auto isHolder = [&](const Expr *it) {
    QualType type = it->getType()->isPointerType()
                        ? it->IgnoreParenCasts()->getType()->getPointeeType()
                        : it->getType();
    return !type.isNull() && !type.isConstQualified() && holdsField(type, field);
  };
  return call.callee->getOverloadedOperator() == OO_Equal
             ? call.object && isHolder(call.object)
             : !call.object && llvm::any_of(call.arguments, isHolder);
}

bool Origins::assigns(const FunctionDecl &function, const FieldDecl &field) {
  if (auto [entry, isNew] = assignments.try_emplace({&function, &field}, false); !isNew)
    return entry->second;
  bool found = llvm::any_of(trees.of(function).nodes(), [&](const Stmt *node) {
    if (const auto *member = dyn_cast<MemberExpr>(node);
        member && member->getMemberDecl() == &field)
      return !member->getType().isConstQualified() &&
             useOf(*member, trees.of(function)).mayTakeAddress();
    if (auto call = CallSite::of(*node); call && mayReplaceHolder(*call, field))
      return true;
    if (auto binary = binaryOf(*node)) {
      const auto *member =
          binary->opcode == BO_Assign ? dyn_cast<MemberExpr>(&written(*binary->left)) : nullptr;
      return member && member->getMemberDecl() == &field;
    }
    auto call = CallSite::of(*node);
    return call && call->callee && call->callee->getBody() && !isFromSystem(*call->callee) &&
           !isa<CXXConstructorDecl>(call->callee) && assigns(*call->callee, field);
  });
  return assignments[{&function, &field}] = found;
}

Origin Origins::storedIn(Origin holder, const FieldDecl *field, const FunctionDecl &function) {
  if (!field || assigns(function, *field))
    return {};
  const VarDecl *variable = holder.variable();
  bool comesFromOutside =
      holder.kind == Kind::Pointee ||
      (variable && (isReadOnlyVariable(*variable) ||
                    (isHostVariable(*variable) && !variables.isChangedInLambda(*variable)) ||
                    (isa<ParmVarDecl>(variable) && !variables.isAssigned(*variable))));
  return comesFromOutside ? Origin{Kind::Indirect, holder.decl, field} : Origin{};
}

Origin Origins::ofLoadedPointer(const Expr &lvalue, const FunctionDecl &function) {
  if (const VarDecl *variable = variableOf(lvalue))
    return variable->getType()->isReferenceType() ? Origin{} : targetOf(*variable);
  const auto *member = dyn_cast<MemberExpr>(&lvalue);
  return member ? storedIn(ofLValue(lvalue, function), dyn_cast<FieldDecl>(member->getMemberDecl()),
                           function)
                : Origin{};
}

Origin Origins::ofLValue(const Expr &lvalue, const FunctionDecl &function) {
  if (const Expr *object = objectOf(lvalue))
    return ofLValue(*object, function);
  if (const Expr *pointer = pointerOf(lvalue))
    return ofPointer(*pointer, function);
  if (const auto *reference = dyn_cast<DeclRefExpr>(&lvalue)) {
    const auto *variable = dyn_cast<VarDecl>(reference->getDecl());
    if (!variable)
      return {};
    return variable->getType()->isReferenceType() ? targetOf(*variable) : Origin::of(*variable);
  }
  if (const auto *member = dyn_cast<MemberExpr>(&lvalue))
    if (const auto *variable = dyn_cast<VarDecl>(member->getMemberDecl()))
      return variable->getType()->isReferenceType() ? Origin{} : Origin::of(*variable);
  if (const Expr *target = assignedBy(lvalue))
    return ofLValue(*target, function);
  if (isa<MaterializeTemporaryExpr, StringLiteral, PredefinedExpr>(lvalue) ||
      (lvalue.isPRValue() && !lvalue.isTypeDependent()))
    return {Kind::Temporary};
  if (const auto *choice = dyn_cast<ConditionalOperator>(&lvalue))
    return join(ofLValue(*choice->getTrueExpr(), function),
                ofLValue(*choice->getFalseExpr(), function));
  return ofResult(lvalue, function);
}

Origin Origins::ofPointer(const Expr &pointer, const FunctionDecl &function) {
  const Expr &expr = *pointer.IgnoreParens();
  if (isa<ParenListExpr>(expr))
    return {};
  if (const auto *omitted = dyn_cast<CXXDefaultArgExpr>(&expr))
    return ofPointer(*omitted->getExpr(), function);
  if (expr.getType()->isArrayType())
    return ofLValue(expr, function);
  if (const Expr *base = derivedFrom(expr))
    return ofPointer(*base, function);
  if (isa<CXXThisExpr>(expr))
    return {Kind::Pointee, &outsideLambdas(function)};
  if (auto unary = unaryOf(expr); unary && unary->opcode == UO_AddrOf)
    return ofLValue(*unary->operand, function);
  if (const auto *choice = dyn_cast<ConditionalOperator>(&expr))
    return join(ofPointer(*choice->getTrueExpr(), function),
                ofPointer(*choice->getFalseExpr(), function));
  if (!expr.getType()->isPointerType())
    return {};
  return expr.isGLValue() ? ofLoadedPointer(expr, function) : ofResult(expr, function);
}

Origin Origins::returnedBy(const FunctionDecl &callee) {
  if (auto [entry, isNew] = targets.try_emplace(&callee); !isNew)
    return entry->second;
  std::optional<Origin> result;
  for (const Stmt *node : trees.of(callee).nodes())
    if (const auto *exit = dyn_cast<ReturnStmt>(node); exit && exit->getRetValue())
      result = join(result, callee.getReturnType()->isReferenceType()
                                ? ofLValue(*exit->getRetValue(), callee)
                                : ofPointer(*exit->getRetValue(), callee));
  return targets[&callee] = result.value_or(Origin{});
}

Origin Origins::ofResult(const Expr &call, const FunctionDecl &function) {
  auto site = CallSite::of(call);
  if (!site || !site->callee || !site->callee->hasBody())
    return {};
  return inCaller(returnedBy(*site->callee), *site, function);
}

Origin Origins::inCaller(Origin origin, const CallSite &call, const FunctionDecl &caller) {
  if (!call.callee || origin.parameterOwner() != call.callee)
    return origin;
  const Expr *argument = call.argumentFor(*origin.decl);
  if (!argument)
    return origin.kind == Kind::Pointee && isa<CXXConstructorDecl>(origin.decl)
               ? Origin{Kind::Temporary}
               : Origin{};
  bool isPointer = isa<FunctionDecl>(origin.decl) ? argument->getType()->isPointerType()
                                                  : origin.decl->getType()->isPointerType();
  if (origin.kind == Kind::Pointee)
    return isPointer ? ofPointer(*argument, caller) : ofLValue(*argument, caller);
  return storedIn(isPointer ? ofPointer(*argument, caller) : ofLValue(written(*argument), caller),
                  origin.field, caller);
}

} // namespace clang::gputidy
