// The part of Walker that goes into callees, or says what one may do.
#include "Walker.h"

#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/DeviceCode.h"
#include "gpu-tidy/target/VectorTypes.h"

#include "clang/AST/RecordLayout.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::gputidy {

constexpr Limit CallDepth{16, "levels of calls in a kernel"};

/// The outermost namespace around it; "" for none.
static StringRef libraryOf(const FunctionDecl &function) {
  StringRef name;
  for (const DeclContext *scope = function.getDeclContext(); scope; scope = scope->getParent())
    if (const auto *space = dyn_cast<NamespaceDecl>(scope); space && !space->isInline())
      name = space->getName();
  return name;
}

/// Their authors have seen to their races, and the stand-ins for them show no barrier.
static bool isCollective(const FunctionDecl &function) {
  return llvm::is_contained(
      {"cub", "hipcub", "rocprim", "cooperative_groups", "nvcuda", "rocwmma", "cuda"},
      libraryOf(function));
}

static Ordering::Kind orderingOf(const FunctionDecl *callee) {
  if (!callee || (!isCollective(*callee) && !isFromSdk(*callee) && !callee->getBuiltinID()))
    return Ordering::Kind::Block;
  StringRef library = libraryOf(*callee);
  if (!isCollective(*callee) || isa<CXXConstructorDecl>(callee))
    return Ordering::Kind::None;
  StringRef owner = identifierOf(dyn_cast<CXXRecordDecl>(callee->getDeclContext()));
  if (library == "nvcuda" || library == "rocwmma" || owner.starts_with_insensitive("warp"))
    return Ordering::Kind::Wave;
  return library == "cuda" ? Ordering::Kind::Grid : Ordering::Kind::Block;
}

bool Walker::mayEnter(const FunctionDecl &callee) {
  if (!callee.doesThisDeclarationHaveABody() || !callee.getBody() || callee.isInvalidDecl() ||
      callee.isVariadic() || isCollective(callee) || CallDepth.isPassedBy(calls + 1))
    return false;
  if (!isFromSystem(callee))
    return program.facts.trusts(callee);
  // The SDK's free functions are arithmetic, textures and random numbers.
  return !isFromSdk(callee) || !callee.getDeclContext()->getRedeclContext()->isTranslationUnit();
}

void Walker::initializeMembers(const CXXConstructorDecl &constructor) {
  for (const CXXCtorInitializer *initializer : constructor.inits()) {
    const Expr &init = *initializer->getInit();
    Polynomial offset;
    QualType type = init.getType();
    if (const FieldDecl *field = initializer->getAnyMember()) {
      type = field->getType();
      const ValueDecl *whole = initializer->getIndirectMember();
      offset =
          field->isBitField()
              ? Polynomial::unknown()
              : Integer(context.getFieldOffset(whole ? whole : field) / context.getCharWidth());
    } else if (const auto *base = type->getAsCXXRecordDecl(); initializer->isBaseInitializer()) {
      if (base->isEmpty())
        continue;
      offset = initializer->isBaseVirtual()
                   ? Polynomial::unknown()
                   : Integer(context.getASTRecordLayout(constructor.getParent())
                                 .getBaseClassOffset(base)
                                 .getQuantity());
    }
    put(slotAt(frame->self + offset), type, valueFor(type, init));
  }
}

Polynomial Walker::enter(const CallSite &site, const Polynomial &self) {
  const FunctionDecl &callee = *site.callee;
  Frame inner{&callee, &callee, nullptr, self};
  if (isFromSystem(callee) || callee.isImplicit() || frame->libraryCall) {
    bool isCalledBack = !isFromSystem(callee) && !callee.isImplicit();
    inner.user = isCalledBack ? &callee : frame->user;
    inner.libraryCall = isCalledBack ? nullptr : momentOf(site.expr).expr;
  }
  for (auto [parameter, argument] : llvm::zip(callee.parameters(), site.arguments)) {
    MemoryObject *object =
        temporary(parameter->getType(), valueFor(parameter->getType(), *argument)).object;
    object->variable = parameter;
    inner.variables[parameter] = object;
  }
  QualType type = callee.getReturnType();
  if (!type->isVoidType())
    inner.result = &locals.create(type, nullptr);

  llvm::SaveAndRestore around(nest);
  if (isRecording && !inner.libraryCall)
    nest = &model.nests.emplace_back(Nest{.outer = nest,
                                          .at = momentOf(site.expr).expr,
                                          .callee = &callee,
                                          .depth = nest ? nest->depth + 1 : 1});
  llvm::SaveAndRestore entered(frame, &inner);
  llvm::SaveAndRestore deeper(calls, calls + 1);
  llvm::SaveAndRestore ways(jumps, {});
  llvm::SaveAndRestore unselected(selection, {});
  Guard entry = path;
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&callee))
    initializeMembers(*constructor);
  walk(callee.getBody());
  if (jumps.leaves != Never && model.isWhole)
    path = entry;
  return inner.result && path != Never ? held({inner.result, 0}, type) : Polynomial();
}

Polynomial Walker::callUnseen(const CallSite &site) {
  SmallVector<Polynomial, 3> operands;
  bool isPure =
      site.callee && orderingOf(site.callee) == Ordering::Kind::None && !site.arguments.empty();
  auto pass = [&](const Expr &argument, bool isAddress) {
    QualType type = argument.getType();
    QualType pointee = isAddress ? type : type->getPointeeType();
    if (pointee.isNull() || pointee->isFunctionType() ||
        (isAddress && pointee.isConstQualified())) {
      operands.push_back(contentsOf(argument));
      return;
    }
    Slot slot = isAddress ? slotOf(argument) : slotAt(valueOf(argument));
    isPure = false;
    if (pointee.isConstQualified())
      return;
    StringRef name = identifierOf(site.callee);
    StringRef state = identifierOf(pointee->getAsCXXRecordDecl());
    // A generator's state is one thread's, except the Mersenne twister's, which is one block's.
    if ((name.starts_with("curand") || name.starts_with("hiprand")) &&
        state.contains_insensitive("state") && !state.contains_insensitive("mtgp"))
      touch(slot,
            {.size = bytesOf(pointee), .reads = true, .writes = true, .stored = terms.opaque({})},
            *site.expr);
    put({slot.object, slot.object ? Polynomial::unknown() : slot.offset}, pointee,
        terms.opaque({}));
  };
  if (site.object)
    pass(*site.object, !site.object->getType()->isPointerType());
  for (const Expr *argument : site.arguments)
    pass(*argument, argument->isGLValue());
  order(orderingOf(site.callee), true);
  if (site.callee && site.callee->isNoReturn())
    path = Never;
  if (site.expr->isGLValue())
    return Polynomial::unknown();
  return isPure ? terms.derived(llvm::hash_value(site.callee), operands, site.expr->getType())
                : terms.opaque(site.expr->getType(), Role::Thread | Role::OtherLanes);
}

Polynomial Walker::construct(const CXXConstructExpr &construction) {
  QualType type = construction.getType();
  CallSite site = *CallSite::of(construction);
  const CXXConstructorDecl &constructor = *construction.getConstructor();
  if (constructor.isCopyOrMoveConstructor() && (constructor.isTrivial() || isSdkValueType(type)))
    return contentsOf(*site.arguments.front());
  if (constructor.isTrivial() || type->isArrayType())
    return construction.requiresZeroInitialization() ? Polynomial() : Polynomial::unknown();
  site.callee = constructor.getDefinition() ? constructor.getDefinition() : &constructor;
  if (actsAsBuiltIn(construction) || !mayEnter(*site.callee))
    return callUnseen(site);
  Slot object{&locals.create(type, nullptr), 0};
  enter(site, addressOf(object));
  return held(object, type);
}

/// For an operator or a conversion of the SDK's value types.
Polynomial Walker::callOperator(const CallExpr &call) {
  if (assignedBy(call)) {
    Polynomial before = Polynomial::unknown();
    Slot slot = assign(call, &before);
    return call.isGLValue() ? addressOf(slot) : before;
  }
  if (auto unary = unaryOf(call); unary && unary->opcode == UO_AddrOf)
    return addressOf(slotOf(*unary->operand));
  SmallVector<Polynomial, 2> operands;
  if (const auto *method = dyn_cast<CXXMemberCallExpr>(&call)) {
    const Expr &object = *method->getImplicitObjectArgument();
    operands.push_back(object.getType()->isPointerType()
                           ? load(slotAt(valueOf(object)), method->getObjectType(), call)
                           : contentsOf(object));
  }
  for (const Expr *argument : call.arguments())
    operands.push_back(contentsOf(*argument));
  // HIP 5 multiplies `blockDim.x` by `gridDim.x` with an operator of its own.
  if (auto binary = binaryOf(call);
      binary && threadIndexOfType(binary->left->getType()) && binary->opcode == BO_Mul)
    return operate(call, BO_Mul, operands[0], operands[1], call.getType());
  return terms.derived(llvm::hash_value(call.getDirectCallee()), operands, call.getType());
}

std::optional<Polynomial> Walker::callGroup(const CallSite &site, const IntrinsicInfo &info) {
  if (!site.callee || libraryOf(*site.callee) != "cooperative_groups")
    return std::nullopt;
  StringRef name = identifierOf(site.callee);
  if (info.has(Trait::GroupRank) && (info.tileSize > 0 || info.group == BarrierScope::Block)) {
    model.readsThread[0] = true;
    return info.tileSize > 0 ? terms.remainder(model.threadNumber(), info.tileSize, {})
                             : model.threadNumber();
  }
  if (info.has(Trait::GroupSize) && (info.tileSize > 0 || info.group == BarrierScope::Block))
    return Integer(info.tileSize > 0 ? info.tileSize : model.threadCount());
  if (info.group == BarrierScope::Grid && info.has(Trait::GroupRank))
    return globalThreadNumber();
  if (info.group == BarrierScope::Grid && info.has(Trait::GroupSize))
    return model.grid[0] * model.grid[1] * model.grid[2] * model.threadCount();
  if (name == "thread_index" || name == "group_index")
    return indexValues(name == "group_index" ? ThreadIndex::Kind::Block
                                             : ThreadIndex::Kind::Thread);
  if (name == "sync" && info.scope != BarrierScope::None) {
    order(info.scope == BarrierScope::Wave ? Ordering::Kind::Wave : Ordering::Kind::Block);
    if (info.scope == BarrierScope::Grid)
      order(Ordering::Kind::Grid);
    return Polynomial();
  }
  if (name.contains("sync") || name.starts_with("wait") || name.starts_with("barrier") ||
      name == "reduce" || name.ends_with("scan"))
    return std::nullopt;
  for (const Expr *argument : site.arguments)
    discard(*argument);
  if (name.starts_with("shfl") || name.starts_with("match") ||
      llvm::is_contained({"any", "all", "ballot"}, name))
    order(Ordering::Kind::Meeting);
  return terms.opaque(site.expr->getType(), Role::Thread | Role::OtherLanes);
}

Polynomial Walker::call(const CallSite &site) {
  const auto &expr = cast<CallExpr>(*site.expr);
  if (isUnevaluatedCall(expr))
    return constantOf(expr);
  IntrinsicInfo info = describeIntrinsic(expr);
  if (info.kind != Intrinsic::None) {
    Polynomial value = callIntrinsic(expr, info);
    // `std::min` hands back a reference.
    return expr.isGLValue()
               ? addressOf(temporary(expr.getType(),
                                     value.isKnown() ? value : terms.opaque(expr.getType())))
               : value;
  }
  if (actsAsBuiltIn(expr))
    return callOperator(expr);
  if (auto value = callGroup(site, info))
    return *value;
  if (site.callee && site.callee->isConstexpr() && !site.object)
    if (Polynomial number = constantOf(expr); number.isKnown())
      return number;
  if (expr.isGLValue() && site.callee && site.callee->isInStdNamespace() &&
      site.callee->getBuiltinID())
    return addressOf(slotOf(*expr.getArg(0)));
  if (!site.callee || !mayEnter(*site.callee))
    return callUnseen(site);
  Polynomial self = Polynomial::unknown();
  if (site.object)
    self = site.object->getType()->isPointerType() ? valueOf(*site.object)
                                                   : addressOf(slotOf(*site.object));
  return enter(site, self);
}

} // namespace clang::gputidy
