#include "gpu-tidy/analysis/memory/Aliasing.h"

#include "gpu-tidy/target/DeviceCode.h"
#include "gpu-tidy/target/VectorTypes.h"

#include "clang/AST/ASTContext.h"

namespace clang::gputidy {

/// C++ forbids reading an object as another of these types, and the optimizer relies on it.
static bool typesDiffer(QualType a, QualType b, const ASTContext &context) {
  auto isStrict = [](QualType type) {
    return !type.isNull() && !type->isDependentType() && !type->isEnumeralType() &&
           !type->isCharType() && (type->isRealType() || type->isPointerType());
  };
  return isStrict(a) && isStrict(b) &&
         (a->isPointerType() != b->isPointerType() || a->isIntegerType() != b->isIntegerType() ||
          context.getTypeSize(a) != context.getTypeSize(b));
}

static std::optional<Overlap> overlapByAddress(const Access &a, const Access &b,
                                               FunctionFacts &facts) {
  auto sizeOfA = facts.values.sizeOf(a);
  auto sizeOfB = facts.values.sizeOf(b);
  Polynomial distance = facts.values.addressOf(b) - facts.values.addressOf(a);
  if (!sizeOfA || !sizeOfB || !distance.isKnown())
    return std::nullopt;
  if (distance == 0)
    return sizeOfA == sizeOfB ? Overlap::Always : Overlap::Likely;

  // Wrapping moves an address by a multiple of 2^32, so the test modulo a power of two survives it.
  auto missesModulo = [&](const Polynomial &offset, Integer limit) {
    Integer period = greatestCommonDivisor(offset.variablePart().commonDivisor(), limit);
    Integer gap = period == 0 ? offset.constantTerm() : modulo(offset.constantTerm(), period);
    return period == 0 ? gap >= *sizeOfA || -gap >= *sizeOfB
                       : gap >= *sizeOfA && gap + *sizeOfB <= period;
  };
  if (missesModulo(distance, 0) ||
      missesModulo(facts.symbols.lowBitsOf(distance), Integer(1) << 32))
    return Overlap::Never;
  if (distance.constant())
    return Overlap::Likely;
  Conditions known = facts.inductions.conditionsAt(*b.at);
  distance = known.simplified(distance);
  if (known.provesNotNegative(distance - *sizeOfA) ||
      known.provesNotNegative(distance * -1 - *sizeOfB))
    return Overlap::Never;
  return std::nullopt;
}

const VarDecl *sliceOf(const Access &access, FunctionFacts &facts) {
  const VarDecl *buffer = access.origin.variable();
  const auto *element = dyn_cast_or_null<ArraySubscriptExpr>(access.lvalue);
  if (!buffer || !element || !buffer->hasExternalStorage() || !isSharedVariable(*buffer))
    return nullptr;
  const VarDecl *pointer = variableOf(*element->getBase());
  return pointer && pointer->getInit() && facts.tree.declarationOf(*pointer) &&
                 !facts.variables.isEverChanged(*pointer) &&
                 !facts.loops.around(*facts.tree.declarationOf(*pointer))
             ? pointer
             : nullptr;
}

/// Its index is negative, or is tied to the slices' size, so that only a proof can keep it inside.
static bool mayLeaveSlice(const Access &access, const Polynomial &size, FunctionFacts &facts) {
  auto isTied = [&](const Polynomial &value) {
    return facts.symbols.mentions(value, [&](SymbolId id) {
      return facts.symbols.mentions(size, [&](SymbolId other) { return id == other; });
    });
  };
  for (const Loop *loop = facts.loops.around(*access.at); loop; loop = loop->parent)
    if (llvm::any_of(facts.tripsOf(*loop).limits,
                     [&](const TripCount::Quotient &it) { return isTied(it.distance); }))
      return true;
  Polynomial index = facts.values.valueOf(*cast<ArraySubscriptExpr>(access.lvalue)->getIdx());
  return isTied(index) || index.constantTerm() < 0;
}

/// Their starts lie a run-time size apart, the same for every thread, and each stays in its own.
static bool areDifferentSlices(const Access &a, const Access &b, bool isProved,
                               FunctionFacts &facts) {
  const VarDecl *first = sliceOf(a, facts);
  const VarDecl *second = first ? sliceOf(b, facts) : nullptr;
  if (!second)
    return false;
  Polynomial distance =
      facts.values.valueOf(*first->getInit()) - facts.values.valueOf(*second->getInit());
  return distance.isKnown() && !distance.constant() &&
         (isProved || (!mayLeaveSlice(a, distance, facts) && !mayLeaveSlice(b, distance, facts))) &&
         !facts.symbols.mentions(distance, [&](SymbolId id) {
           const Symbol &symbol = facts.symbols[id];
           return symbol.kind == Symbol::Kind::Opaque ||
                  (symbol.kind == Symbol::Kind::Thread &&
                   symbol.index.kind == ThreadIndex::Kind::Thread);
         });
}

Overlap overlapOf(const Access &a, const Access &b, FunctionFacts &facts) {
  Overlap overlap = facts.objects.overlapOf(a.origin, b.origin);
  if (overlap == Overlap::Likely) {
    std::optional<Overlap> known = overlapByAddress(a, b, facts);
    // The optimizer does not tell slices apart, even where a loop's bound does.
    if (known.value_or(Overlap::Never) == Overlap::Never &&
        areDifferentSlices(a, b, known.has_value(), facts))
      return Overlap::Possible;
    return known.value_or(overlap);
  }
  return overlap == Overlap::Possible && typesDiffer(a.type, b.type, facts.context)
             ? Overlap::Unlikely
             : overlap;
}

bool isMemoryAccess(const Access &access, FunctionFacts &facts) {
  return facts.objects.likelySpaceOf(access.origin) != Space::Private;
}

static bool holdsArray(QualType type) {
  const CXXRecordDecl *record = type.getNonReferenceType()->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || isSdkValueType(type))
    return type.getNonReferenceType()->isArrayType();
  return record->getNumBases() > 0 || llvm::any_of(record->fields(), [](const FieldDecl *it) {
           return !it->getType()->isReferenceType() && holdsArray(it->getType());
         });
}

bool isAlwaysValid(const Access &access, FunctionFacts &facts) {
  if (access.origin.isLocal() && access.lvalue && variableOf(*access.lvalue) == access.origin.decl)
    return true;
  QualType object;
  if (const VarDecl *variable = access.origin.variable())
    object = variable->getType();
  else if (access.origin.kind == Origin::Kind::Pointee)
    object = access.origin.decl->getType()->isReferenceType()
                 ? access.origin.decl->getType().getNonReferenceType()
                 : QualType();
  // A callee may be handed any element, or one past the end.
  if (!access.isExact())
    return access.origin.isLocal() && !holdsArray(object);
  Polynomial base = facts.symbols.intern({.kind = Symbol::Kind::Named, .decl = access.origin.decl});
  Interval offset = facts.symbols.rangeOf(facts.values.addressOf(access) - base);
  auto size = facts.values.sizeOf(access);
  auto room = facts.values.sizeOf(object);
  return size && room && offset.lowest >= 0 && offset.highest + *size <= *room;
}

static bool mayBeFreedAfter(const Access &access, FunctionFacts &facts) {
  return !access.origin.variable() &&
         hasAny(facts.effects.effectsIn(Region{0, UINT_MAX}), Effect::Opaque) &&
         llvm::any_of(facts.effects.sites(), [&](const EffectSite &site) {
           return hasAny(site.effects, Effect::Opaque) && !isa<AsmStmt>(site.at) &&
                  facts.flow.dominates(facts.flow.positionOf(access),
                                       facts.flow.positionOf(*site.at));
         });
}

bool wasMadeBefore(const Access &access, Position position, bool needsWrite, FunctionFacts &facts) {
  Polynomial address = facts.values.addressOf(access);
  Version current = facts.definitions.versionAt(access.origin, position);
  auto isSame = [&](const Access *earlier) {
    return earlier && facts.values.addressOf(*earlier) == address &&
           facts.values.sizeOf(*earlier) == facts.values.sizeOf(access);
  };
  if (isSame(current.write))
    return true;
  return !needsWrite && llvm::any_of(facts.accesses.withSameAddress(access), [&](const Access *it) {
    Position at = facts.flow.positionOf(*it);
    return at != position && isSame(it) && facts.flow.dominates(at, position) &&
           !mayBeFreedAfter(*it, facts);
  });
}

bool areCompared(Origin a, Origin b, FunctionFacts &facts) {
  return llvm::any_of(facts.tree.pointerTests(), [&](const BinaryOperator *test) {
    Origin left = facts.origins.ofPointer(*test->getLHS(), facts.function);
    Origin right = facts.origins.ofPointer(*test->getRHS(), facts.function);
    return std::minmax(left, right) == std::minmax(a, b);
  });
}

bool areFellowFields(const Access &a, const Access &b, FunctionFacts &facts) {
  const auto *first = dyn_cast_or_null<MemberExpr>(a.lvalue);
  const auto *second = dyn_cast_or_null<MemberExpr>(b.lvalue);
  return first && second && a.origin == b.origin && isMemoryAccess(a, facts) &&
         a.type->isArithmeticType() && b.type->isArithmeticType() &&
         first->getMemberDecl()->getDeclContext() == second->getMemberDecl()->getDeclContext() &&
         first->getMemberDecl() != second->getMemberDecl() &&
         facts.loops.around(*a.at) == facts.loops.around(*b.at) &&
         (facts.values.addressOf(a) - facts.values.addressOf(b)).constant().value_or(0) != 0;
}

} // namespace clang::gputidy
