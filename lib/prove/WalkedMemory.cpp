// The part of Walker that finds what an lvalue names, and reads and writes it.
#include "Walker.h"

#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::gputidy {

Integer Walker::bytesOf(QualType type) const {
  return type->isReferenceType() ? sizeof(void *) : terms.sizeOf(type).value_or(1);
}

Walker::Slot Walker::temporary(QualType type, const Polynomial &value) {
  Slot slot{&locals.create(type, nullptr), 0};
  put(slot, type, value);
  return slot;
}

Polynomial Walker::addressOf(const Slot &slot) {
  MemoryObject *object = slot.object;
  if (!object)
    return slot.offset.isKnown() ? slot.offset : terms.opaque({});
  if (!object->symbol) {
    object->symbol = terms.add({.roles = Role::Object}, {0, 0}).symbol();
    objectsByAddress[*object->symbol] = object;
  }
  return Polynomial::of(*object->symbol) + slot.offset;
}

Walker::Slot Walker::slotAt(const Polynomial &address) {
  for (const Polynomial::Term &term : address.terms()) {
    if (term.factors.size() != 1 || term.coefficient != 1 || !terms.find(term.factors.front()) ||
        !hasAny(terms.rolesOf(term.factors.front()), Role::Object))
      continue;
    SymbolId id = term.factors.front();
    Polynomial offset = address - Polynomial::of(id);
    if (terms.has(offset, Role::Object))
      break;
    MemoryObject *&object = objectsByAddress[id];
    if (!object)
      object = &model.objects.emplace_back(MemoryObject{.symbol = id});
    return {object, offset};
  }
  return {nullptr, address};
}

Walker::Slot Walker::slotOfGlobal(const VarDecl &variable) {
  using Kind = ThreadIndex::Kind;
  if (auto kind = llvm::StringSwitch<std::optional<Kind>>(identifierOf(&variable))
                      .Case("threadIdx", Kind::Thread)
                      .Case("blockIdx", Kind::Block)
                      .Case("blockDim", Kind::BlockSize)
                      .Case("gridDim", Kind::GridSize)
                      .Default(std::nullopt);
      kind && isFromSystem(variable))
    return temporary(variable.getType(), indexValues(*kind));
  bool isShared = isSharedVariable(variable);
  bool isDynamic = isShared && variable.hasExternalStorage();
  // Every dynamic array starts where the others do.
  MemoryObject *&object = globals[isDynamic ? nullptr : variable.getCanonicalDecl()];
  if (!object) {
    Space space = isReadOnlyVariable(variable) ? Space::Constant : Space::Global;
    object = &model.objects.emplace_back(MemoryObject{.space = isShared ? Space::Shared : space,
                                                      .variable = &variable,
                                                      .type = variable.getType(),
                                                      .isDynamic = isDynamic});
    if (isDynamic)
      object->bytes = model.dynamicSharedBytes;
    else if (auto bytes = terms.sizeOf(variable.getType()))
      object->bytes = *bytes;
  }
  return {object, 0};
}

Walker::Slot Walker::slotOfName(const DeclRefExpr &name) {
  const ValueDecl *decl = name.getDecl();
  Slot slot;
  QualType type = decl->getType();
  const auto *variable = dyn_cast<VarDecl>(decl);
  if (MemoryObject *object = frame->variables.lookup(decl)) {
    slot = {object, 0};
  } else if (name.refersToEnclosingVariableOrCapture() && isa<CXXMethodDecl>(frame->function)) {
    llvm::DenseMap<const ValueDecl *, FieldDecl *> captures;
    FieldDecl *self = nullptr;
    cast<CXXMethodDecl>(frame->function)->getParent()->getCaptureFields(captures, self);
    if (const FieldDecl *field = captures.lookup(decl)) {
      slot = slotAt(frame->self + terms.offsetOf(*field));
      type = field->getType();
    }
  } else if (const auto *binding = dyn_cast<BindingDecl>(decl); binding && binding->getBinding()) {
    return slotOf(*binding->getBinding());
  }
  if (!slot.offset.isKnown() && variable) {
    Polynomial number = type.isConstQualified() ? constantOf(name) : Polynomial::unknown();
    if (number.isKnown())
      return temporary(name.getType(), number);
    if (variable->hasGlobalStorage())
      slot = slotOfGlobal(*variable);
    else if (type.isConstQualified())
      return temporary(type, terms.opaque(type, Role::None));
    else // A jump has passed its declaration.
      slot = {frame->variables[decl] = &locals.create(type, variable), 0};
  }
  return type->isReferenceType() ? slotAt(held(slot, type)) : slot;
}

Walker::Slot Walker::slotOfMember(const MemberExpr &member) {
  if (auto index = threadIndexOf(member))
    return temporary(context.UnsignedIntTy, indexValue(*index));
  if (const auto *variable = dyn_cast<VarDecl>(member.getMemberDecl())) {
    Polynomial number = constantOf(member);
    return number.isKnown() ? temporary(member.getType(), number) : slotOfGlobal(*variable);
  }
  Slot slot = member.isArrow() ? slotAt(valueOf(*member.getBase())) : slotOf(*member.getBase());
  const auto *field = dyn_cast<FieldDecl>(member.getMemberDecl());
  if (!field || field->isBitField())
    return {};
  slot.offset += terms.offsetOf(*field);
  return field->getType()->isReferenceType() ? slotAt(load(slot, field->getType(), member)) : slot;
}

Walker::Slot Walker::slotOf(const Expr &lvalue) {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (!takesStep())
    return {};
  const Expr &expr = *lvalue.IgnoreParens();
  if (const auto *name = dyn_cast<DeclRefExpr>(&expr); name && expr.isGLValue())
    return slotOfName(*name);
  if (!expr.isGLValue())
    return temporary(expr.getType(), valueOf(expr));
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(&expr)) {
    const Expr &base = *element->getBase();
    const auto *decay = dyn_cast<ImplicitCastExpr>(&base);
    Slot slot;
    if (decay && decay->getCastKind() == CK_ArrayToPointerDecay)
      slot = slotOf(*decay->getSubExpr());
    else
      slot = base.getType()->isPointerType() ? slotAt(valueOf(base)) : slotOf(base);
    slot.offset = terms.compute(BO_Add, slot.offset, valueOf(*element->getIdx()),
                                context.getPointerType(expr.getType()));
    return slot;
  }
  if (const auto *member = dyn_cast<MemberExpr>(&expr))
    return slotOfMember(*member);
  if (assignedBy(expr))
    return assign(expr);
  if (const auto *unary = dyn_cast<UnaryOperator>(&expr); unary && unary->getOpcode() == UO_Deref)
    return slotAt(valueOf(*unary->getSubExpr()));
  if (const auto *cast = dyn_cast<CastExpr>(&expr)) {
    Slot slot = slotOf(*cast->getSubExpr());
    slot.offset += terms.offsetOf(*cast);
    return slot;
  }
  if (const auto *binary = dyn_cast<BinaryOperator>(&expr); binary && binary->isCommaOp()) {
    discard(*binary->getLHS());
    return slotOf(*binary->getRHS());
  }
  if (isa<MaterializeTemporaryExpr, FullExpr, CompoundLiteralExpr>(expr))
    return slotOf(*cast<Expr>(*expr.child_begin()));
  if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(&expr))
    return slotOf(*argument->getExpr());
  if (const auto *list = dyn_cast<InitListExpr>(&expr); list && list->getNumInits() == 1)
    return slotOf(*list->getInit(0));
  if (const auto *shared = dyn_cast<OpaqueValueExpr>(&expr);
      shared && frame->bound.contains(shared))
    return {frame->bound[shared], 0};
  if (const auto *component = dyn_cast<ExtVectorElementExpr>(&expr)) {
    SmallVector<std::uint32_t> components;
    component->getEncodedElementAccess(components);
    Slot slot = component->isArrow() ? slotAt(valueOf(*component->getBase()))
                                     : slotOf(*component->getBase());
    slot.offset += components.size() == 1 ? bytesOf(expr.getType()) * components.front()
                                          : Polynomial::unknown();
    return slot;
  }
  return isa<CallExpr, AbstractConditionalOperator>(expr) ? slotAt(compute(expr)) : Slot();
}

void Walker::touch(const Slot &slot, Touch touch, const Expr &at) {
  if (!isRecording || path == Never)
    return;
  if (!slot.object || !slot.offset.isKnown()) {
    if (auto flag =
            slot.object ? std::nullopt : terms.flagIn(slot.offset, Role::Object | Role::Opaque);
        flag && terms.weightOf(slot.offset) <= Factors::HighestDegree * 2) {
      auto where = [&](Integer value) {
        this->touch(slotAt(terms.symbols().substitute(slot.offset, *flag, value)), touch, at);
      };
      branch(terms.find(*flag)->definition, [&] { where(1); }, [&] { where(0); });
    } else if (!slot.object || slot.object->space != Space::Private) {
      model.strays.push_back(momentOf(&at));
    }
    return;
  }
  if (slot.object->space == Space::Private &&
      Interval{0, slot.object->bytes.constantTerm() - touch.size}.contains(
          terms.rangeOf(slot.offset)))
    return;
  static_cast<Moment &>(touch) = momentOf(&at);
  touch.object = slot.object;
  touch.offset = slot.offset;
  model.touches.push_back(std::move(touch));
}

Polynomial Walker::held(const Slot &slot, QualType type) {
  MemoryObject *object = slot.object;
  if (auto flag = object ? std::nullopt : terms.flagIn(slot.offset, Role::Object);
      flag && terms.weightOf(slot.offset) <= Factors::HighestDegree * 2) {
    auto where = [&](Integer value) {
      return held(slotAt(terms.symbols().substitute(slot.offset, *flag, value)), type);
    };
    Polynomial first = where(1);
    Polynomial value = terms.choice(terms.find(*flag)->definition, first, where(0));
    return value.isKnown() ? value : terms.opaque(type);
  }
  if (!object || !slot.offset.isKnown())
    return terms.opaque(type,
                        Role::Thread | (type.isVolatileQualified() ? Role::Awaited : Role::None));
  if (object->space == Space::Private)
    return slot.offset.constant()
               ? locals.read({object, *slot.offset.constant(), bytesOf(type), type}, path)
               : locals.readSomewhere(*object, slot.offset, type);
  Role roles = object->version > 0 ? Role::Produced : Role::None;
  if (object->space == Space::Shared)
    roles |= Role::Block | Role::Produced;
  else if (object->space == Space::Constant && object->variable->getType().isConstant(context))
    roles |= Role::Opaque;
  if (type.isVolatileQualified())
    roles |= Role::Awaited;
  return terms.loaded(addressOf(slot), object->version, type, roles);
}

void Walker::put(const Slot &slot, QualType type, const Polynomial &value) {
  MemoryObject *object = slot.object;
  if (path == Never)
    return;
  if (!object) {
    for (SymbolId id : slot.offset.symbols())
      if (MemoryObject *candidate = objectsByAddress.lookup(id))
        put({candidate}, type, value);
  } else if (object->space != Space::Private) {
    ++object->version;
  } else if (auto offset = slot.offset.constant()) {
    locals.write({object, *offset, bytesOf(type), type}, value, path);
  } else {
    locals.writeSomewhere(*object, value + slot.offset, path);
  }
}

static bool isPlainLocal(const MemoryObject *object, const Polynomial &offset) {
  return object && object->space == Space::Private && offset == 0;
}

Polynomial Walker::load(const Slot &slot, QualType type, const Expr &at) {
  if (!isPlainLocal(slot.object, slot.offset))
    touch(slot, {.size = bytesOf(type), .reads = true, .isVolatile = type.isVolatileQualified()},
          at);
  return held(slot, type);
}

void Walker::store(const Slot &slot, QualType type, const Polynomial &value, const Expr &at) {
  if (!isPlainLocal(slot.object, slot.offset))
    touch(slot,
          {.size = bytesOf(type),
           .writes = true,
           .isVolatile = type.isVolatileQualified(),
           .stored = value},
          at);
  put(slot, type, value);
}

Walker::Slot Walker::assign(const Expr &expr, Polynomial *before) {
  auto binary = binaryOf(expr);
  const Expr &target = *assignedBy(expr);
  // An overloaded operator sees its object through a conversion to a base.
  QualType type = target.IgnoreParenImpCasts()->getType();
  const Expr &at = *target.IgnoreParenImpCasts();
  Polynomial operand = binary ? contentsOf(*binary->right) : 1;
  Slot slot = slotOf(target);
  if (binary && binary->opcode == BO_Assign) {
    if (!ASTContext::hasSameUnqualifiedType(type, binary->right->getType()))
      operand = terms.convert(operand, binary->right->getType(), type);
    store(slot, type, operand, at);
    return slot;
  }
  Polynomial old = held(slot, type);
  if (before)
    *before = old;
  QualType inner = type;
  BinaryOperatorKind opcode = BO_Sub;
  if (binary)
    opcode = binary->arithmetic();
  else if (UnaryOperator::isIncrementOp(unaryOf(expr)->opcode))
    opcode = BO_Add;
  if (const auto *compound = dyn_cast<CompoundAssignOperator>(&expr))
    inner = compound->getComputationResultType();
  bool converts = !ASTContext::hasSameUnqualifiedType(type, inner);
  Polynomial value =
      operate(expr, opcode, converts ? terms.convert(old, type, inner) : old, operand, inner);
  if (converts)
    value = terms.convert(value, inner, type);
  if (!value.isKnown())
    value = terms.opaque(type);
  if (!isPlainLocal(slot.object, slot.offset))
    touch(slot,
          {.size = bytesOf(type),
           .reads = true,
           .writes = true,
           .isVolatile = type.isVolatileQualified(),
           .stored = value},
          at);
  put(slot, type, value);
  return slot;
}

} // namespace clang::gputidy
