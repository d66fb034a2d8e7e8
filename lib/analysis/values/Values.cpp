#include "gpu-tidy/analysis/values/Values.h"

#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/analysis/syntax/LValueUse.h"
#include "gpu-tidy/analysis/syntax/Operation.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

namespace clang::gputidy {

constexpr Limit WritesSkipped{8, "writes to other parts of an object that a read looks past"};

std::optional<Integer> Values::sizeOf(const Access &access) const {
  bool isIrregular = access.lvalue && access.lvalue->refersToBitField();
  return access.isExact() && !isIrregular ? sizeOf(access.type) : std::nullopt;
}

Polynomial Values::addressOf(const VarDecl &variable) {
  if (variable.getType()->isReferenceType() && effects.tree().declarationOf(variable) &&
      variable.getInit())
    return addressOf(*variable.getInit());
  return named(*variable.getCanonicalDecl());
}

Polynomial Values::addressOf(const Access &access) {
  if (access.declared)
    return named(*access.declared);
  if (access.pointer)
    return valueOf(*access.pointer);
  return access.lvalue ? addressOf(*access.lvalue) : Polynomial::unknown();
}

Polynomial Values::addressThroughCall(const Access &access) {
  const Expr *lvalue = access.lvalue ? access.lvalue->IgnoreParenImpCasts() : nullptr;
  // The symbol for a pointer's value would be the very same one.
  if (isa_and_nonnull<CallExpr>(lvalue) && !lvalue->getType()->isPointerType())
    return opaque(*lvalue, std::nullopt);
  return addressOf(access);
}

Polynomial Values::addressOf(const Expr &outer) {
  const Expr &lvalue = *outer.IgnoreParens();
  if (const Polynomial *known = addresses.find(lvalue))
    return *known;
  Polynomial &address = addresses[lvalue];
  // Unknown while it is worked out, for `int &r = r`.
  address = Polynomial::unknown();
  return address = computeAddress(lvalue);
}

Polynomial Values::computeAddress(const Expr &lvalue) {
  if (const auto *reference = dyn_cast<DeclRefExpr>(&lvalue)) {
    const auto *variable = dyn_cast<VarDecl>(reference->getDecl());
    return variable ? addressOf(*variable) : Polynomial::unknown();
  }
  return addressOfPart(lvalue);
}

Polynomial Values::valueAt(const VarDecl &variable, Position position) {
  if (variable.getType()->isReferenceType() || variable.getType().isVolatileQualified())
    return Polynomial::unknown();
  return contentsOf({Origin::of(variable), addressOf(variable), variable.getType(), nullptr},
                    position);
}

const Expr *Values::onlyValueOf(const Expr &name) const {
  const VarDecl *variable = isa<DeclRefExpr>(name) ? variableOf(name) : nullptr;
  return variable && variable->getType().isConstQualified() &&
                 !variable->getType().isVolatileQualified() && variable->hasLocalStorage() &&
                 effects.tree().declarationOf(*variable)
             ? variable->getInit()
             : nullptr;
}

Polynomial Values::read(const Expr &lvalue, Position position) {
  if (lvalue.getType().isVolatileQualified())
    return Polynomial::unknown();
  const Expr &spelling = *lvalue.IgnoreParens();
  return contentsOf({objects.origins.ofLValue(spelling, function), addressOf(spelling),
                     spelling.getType(), &spelling},
                    position);
}

Polynomial Values::valueAt(const Expr &lvalue, Position position) {
  const Expr &plain = *lvalue.IgnoreParenNoopCasts(context);
  const VarDecl *variable = isa<DeclRefExpr>(plain) ? variableOf(plain) : nullptr;
  return variable && !onlyValueOf(plain) && !isConstant(plain, context) ? read(plain, position)
                                                                        : valueOf(plain);
}

Polynomial Values::heldBy(const Expr &lvalue) {
  if (const Expr *initializer = onlyValueOf(lvalue))
    return valueOf(*initializer);
  return effects.accessOf(lvalue) ? read(lvalue, flow.positionOf(lvalue)) : Polynomial::unknown();
}

Polynomial Values::heldBefore(const UnaryOperator &step) {
  return read(*step.getSubExpr(), flow.positionOf(step));
}

Polynomial Values::storedIn(const Expr &lvalue) {
  const Access *write = effects.accessOf(*lvalue.IgnoreParens());
  return write ? storedBy(*write) : Polynomial::unknown();
}

Polynomial Values::addressOfThis(const CXXThisExpr &self) {
  return named(*objects.origins.ofPointer(self, function).decl);
}

Polynomial Values::latestStoreTo(const Place &place, Integer size, Version &version) {
  for (unsigned seen = 1; version.write && !WritesSkipped.isPassedBy(seen); ++seen) {
    const Access &write = *version.write;
    auto distance = (addressOf(write) - place.address).constant();
    auto writtenSize = sizeOf(write);
    if (!distance || !writtenSize)
      break;
    if (*distance == 0 && !write.pointer &&
        ASTContext::hasSameUnqualifiedType(write.type, place.type))
      if (Polynomial stored = storedBy(write); stored.isKnown())
        return stored;
    if (*distance < size && -*distance < *writtenSize)
      break;
    version = definitions.versionSeenBy(write);
  }
  return Polynomial::unknown();
}

Polynomial Values::contentsOfVariable(const Place &place, const Version &version) {
  if (version.isJoin())
    return agreedOnEntry(place, *version.since.block);
  // A lambda sees the initial value of a captured variable that nothing changes.
  const VarDecl &variable = *place.origin.variable();
  bool isCapturedConstant = !version.since.block && place.origin.isLocal() &&
                            !isa<ParmVarDecl>(variable) && variable.getInit() &&
                            !objects.variables.isEverChanged(variable) &&
                            isConstant(*variable.getInit(), context);
  return isCapturedConstant ? valueOf(*variable.getInit()) : Polynomial::unknown();
}

Polynomial Values::contentsOf(const Place &place, Position position) {
  auto size = sizeOf(place.type);
  if (!place.address.isKnown() || !size ||
      (!place.type->isPointerType() && !integerType(place.type)))
    return Polynomial::unknown();
  Version version = definitions.versionAt(place.origin, position);
  if (Polynomial stored = latestStoreTo(place, *size, version); stored.isKnown())
    return stored;

  const VarDecl *variable = place.origin.variable();
  bool isWholeVariable = variable && place.address == named(*variable) &&
                         ASTContext::hasSameUnqualifiedType(variable->getType(), place.type);
  if (isWholeVariable)
    if (Polynomial held = contentsOfVariable(place, version); held.isKnown())
      return held;
  return table.intern({.kind = Symbol::Kind::Stored,
                       .type = integerType(place.type),
                       .operands = {place.address},
                       .since = version.since,
                       .expr = isWholeVariable ? nullptr : place.spelling});
}

Polynomial Values::agreedOnEntry(const Place &place, const CFGBlock &join) {
  auto [entry, isNew] = joined.try_emplace({place.origin, &join}, Polynomial::unknown());
  if (!isNew || flow.isLoopHeader(join) || Depth.isPassedBy(depth))
    return entry->second;
  ++depth;
  std::optional<Polynomial> agreed;
  for (const CFGBlock *from : join.preds())
    if (from && flow.isReachable(*from) && (!agreed || agreed->isKnown())) {
      Polynomial incoming = contentsOf(place, Position::endOf(*from));
      agreed = !agreed || *agreed == incoming ? incoming : Polynomial::unknown();
    }
  --depth;
  return entry->second = agreed.value_or(Polynomial::unknown());
}

Polynomial Values::storedBy(const Access &write) {
  GPU_TIDY_ASSERT(write.declared || write.lvalue, "the write has a place");
  if (write.declared)
    return write.declared->getInit() ? valueOf(*write.declared->getInit()) : Polynomial::unknown();
  if (write.lvalue->refersToBitField() || cast<Expr>(write.at)->isTypeDependent())
    return Polynomial::unknown();
  auto binary = binaryOf(*write.at);
  if (binary && binary->opcode == BO_Assign)
    return valueOf(*binary->right);

  // Going through the memo keeps a long run of `i += 1` from being evaluated over and over.
  if (!values.find(*write.lvalue)) {
    if (Depth.isPassedBy(depth))
      return Polynomial::unknown();
    ++depth;
    Polynomial before = read(*write.lvalue, flow.positionOf(write));
    --depth;
    values[*write.lvalue] =
        before.isKnown() ? before : opaque(*write.lvalue, integerType(write.type));
  }
  Polynomial before = values[*write.lvalue];
  QualType type = write.type;
  BinaryOperatorKind opcode = BO_Add;
  Polynomial operand = 1;
  if (const auto *compound = dyn_cast<CompoundAssignOperator>(write.at)) {
    type = compound->getComputationResultType();
    opcode = binary->arithmetic();
    operand = valueOf(*binary->right);
  } else if (const auto *unary = dyn_cast<UnaryOperator>(write.at)) {
    opcode = unary->isIncrementOp() ? BO_Add : BO_Sub;
    if (context.isPromotableIntegerType(type))
      type = context.getPromotedIntegerType(type);
  } else {
    return Polynomial::unknown();
  }
  if (ASTContext::hasSameUnqualifiedType(type, write.type))
    return arithmetic(opcode, before, operand, type);
  return converted(arithmetic(opcode, converted(before, type), operand, type), write.type);
}

} // namespace clang::gputidy
