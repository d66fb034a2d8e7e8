// The part of Walker that knows the functions of the SDKs.
#include "Walker.h"

#include "gpu-tidy/target/VectorTypes.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::gputidy {

Polynomial Walker::callAtomic(const CallExpr &call, const IntrinsicInfo &info) {
  Slot slot;
  // What polls or takes a lock passes numbers. A loop that updates a value passes that value.
  Role roles = Role::Thread | Role::Awaited;
  for (const Expr *argument : call.arguments())
    if (argument == info.address)
      slot = slotAt(valueOf(*argument));
    else if (!contentsOf(*argument).constant())
      roles = Role::Thread;
  if (info.address && info.address->getType()->isPointerType()) {
    QualType type = info.address->getType()->getPointeeType();
    touch(slot, {.size = bytesOf(type), .reads = true, .writes = true, .isAtomic = true}, call);
    put(slot, type, terms.opaque(type));
  }
  return terms.opaque(call.getType(), roles);
}

Polynomial Walker::callCopy(const CallExpr &call) {
  if (call.getNumArgs() != 3)
    return Polynomial::unknown();
  Polynomial address = valueOf(*call.getArg(0));
  Polynomial value = valueOf(*call.getArg(1));
  auto bytes = valueOf(*call.getArg(2)).constant();
  Slot target = slotAt(address);
  if (!(bytes > 0) || *bytes > INT32_MAX) {
    put({target.object}, context.CharTy, terms.opaque({}));
    return address;
  }
  QualType type = context.getConstantArrayType(context.CharTy, llvm::APInt(64, *bytes), nullptr,
                                               ArraySizeModifier::Normal, 0);
  if (call.getArg(1)->getType()->isPointerType())
    value = load(slotAt(value), type, call);
  else if (!(value == 0))
    value = terms.derived(0, value, type);
  // Its bytes may be read as another type.
  if (target.object && target.object->space == Space::Private)
    value = terms.opaque({}, terms.rolesOf(value) & ~Role::Ballot);
  store(target, type, value, call);
  return address;
}

Polynomial Walker::callCrossLane(const CallExpr &call, const IntrinsicInfo &info) {
  SmallVector<Polynomial, 3> operands;
  for (const Expr *argument : call.arguments())
    if (Polynomial value = contentsOf(*argument); argument != info.mask)
      operands.push_back(std::move(value));
  if (info.has(Trait::FromLane | Trait::AtDistance) && operands.size() >= 2) {
    if (!info.width || isa<CXXDefaultArgExpr>(info.width))
      operands.truncate(2);
    sight(Sighting::Kind::Shuffle, call, operands);
  }
  if (info.has(Trait::FirstLane) && operands.size() == 1 && !terms.has(operands[0], Role::Thread))
    return operands[0];
  order(Ordering::Kind::Meeting);
  bool isWideBallot = info.has(Trait::Ballot) && bytesOf(call.getType()) == sizeof(std::uint64_t);
  if (!isWideBallot)
    return terms.opaque(call.getType(), Role::Thread | Role::OtherLanes);
  Guard votes =
      guards.both(path, operands.size() == 1 ? guards.test(BO_NE, operands[0], 0) : Always);
  return terms.opaque(call.getType(), Role::Thread | Role::OtherLanes | Role::Ballot,
                      terms.keep(terms.flag(votes)));
}

Polynomial Walker::callIntrinsic(const CallExpr &call, const IntrinsicInfo &info) {
  QualType type = call.getType();
  switch (info.kind) {
  case Intrinsic::Atomic:
    return callAtomic(call, info);
  case Intrinsic::Copy:
    return callCopy(call);
  case Intrinsic::CrossLane:
    return callCrossLane(call, info);
  case Intrinsic::Trap: {
    // An assertion is a precondition only where a witness can meet it.
    SmallVector<Guard, 8> conjuncts = conjunctsOf(path);
    if (conjuncts.empty() || !hasAny(conjuncts.back()->roles, Role::Data | Role::Opaque))
      path = Never;
    return 0;
  }
  default:
    break;
  }
  if (info.has(Trait::Promise) && call.getNumArgs() == 1) {
    llvm::SaveAndRestore unevaluated(isRecording, false);
    if (Guard promised = conditionOf(*call.getArg(0));
        !hasAny(promised->roles, Role::Data | Role::Opaque))
      path = guards.both(path, promised);
    return 0;
  }
  if (info.has(Trait::LaneNumber)) {
    model.readsThread[0] = true;
    return terms.remainder(model.threadNumber(), model.target.waveSize, {});
  }

  SmallVector<Polynomial, 3> operands;
  Slot slot;
  for (const Expr *argument : call.arguments()) {
    Polynomial value = contentsOf(*argument);
    QualType pointee = argument->getType()->getPointeeType();
    if (argument == info.address)
      slot = slotAt(value);
    else if (!pointee.isNull() && !pointee.isConstQualified() && info.kind == Intrinsic::Math)
      put(slotAt(value), pointee, terms.opaque(pointee));
    else
      operands.push_back(std::move(value));
  }
  if (info.kind == Intrinsic::Barrier) {
    order(Ordering::Kind::Block);
    return terms.opaque(type, Role::Block | Role::Round);
  }
  if (info.kind == Intrinsic::Fence) {
    order(info.scope == BarrierScope::Wave ? Ordering::Kind::Wave : Ordering::Kind::Fence);
    return 0;
  }
  if (info.address && !info.has(Trait::Stores))
    return load(slot, type, call);
  if (info.address && operands.size() == 1)
    store(slot, info.address->getType()->getPointeeType(), operands[0], call);
  if (info.kind == Intrinsic::Transfer || info.kind == Intrinsic::Unpredictable)
    return Polynomial::unknown();
  if ((info.kind == Intrinsic::Min || info.kind == Intrinsic::Max) && operands.size() == 2)
    return terms.extreme(info.kind == Intrinsic::Min ? Symbol::Kind::Minimum
                                                     : Symbol::Kind::Maximum,
                         operands[0], operands[1], type);
  if (info.has(Trait::ShortProduct) && operands.size() == 2)
    return operands[0] * operands[1];
  if (calleeName(call) == "__builtin_expect")
    return operands[0];
  if (info.has(Trait::Absolute) && terms.integerType(type) && operands.size() == 1)
    return terms.extreme(Symbol::Kind::Maximum, operands[0], operands[0] * -1, type);
  if (auto shape = vectorShapeOf(type);
      shape && shape->components == operands.size() && calleeName(call).starts_with("make_")) {
    Integer size = bytesOf(shape->element);
    std::vector<ValuePart> parts;
    for (auto [index, operand] : llvm::enumerate(operands))
      parts.push_back({size * index, size, operand});
    return terms.assembled(std::move(parts));
  }
  return terms.derived(llvm::hash_value(call.getDirectCallee()), operands, type);
}

} // namespace clang::gputidy
