#include "gpu-tidy/prove/Terms.h"

#include "clang/AST/ASTContext.h"

#include <bit>

namespace clang::gputidy {

/// A value that is only made from another has none of these.
constexpr Role OfTheNumberItself = Role::Index | Role::Object | Role::Ballot;
constexpr Limit FlagWeight{100, "comparisons behind one value"};

Polynomial Terms::addOfType(Unknown unknown, QualType type) {
  auto integer = integerType(type);
  Interval range = integer ? integer->range() : Interval::everything();
  if (!type.isNull() && (type->isPointerType() || type->isReferenceType()) &&
      !hasAny(unknown.roles, Role::Opaque)) {
    unknown.roles = (unknown.roles & ~Role::Open) | Role::Object;
    return add(std::move(unknown), {0, 0});
  }
  if (integer && !hasAny(unknown.roles, Role::Data | Role::Opaque))
    range.lowest = 0;
  unknown.roles |= Role::Open;
  return add(std::move(unknown), range);
}

Polynomial Terms::opaque(QualType type, Role roles, const Polynomial *origin) {
  return addOfType(
      {.roles = (roles & ~(Role::Index | Role::Object)) | Role::Opaque, .origin = origin}, type);
}

Polynomial Terms::argument(QualType type, std::string name) {
  return addOfType({.roles = Role::Argument, .name = std::move(name)}, type);
}

Polynomial Terms::real(double number) const { return Integer(std::bit_cast<std::int64_t>(number)); }

Polynomial Terms::originOf(const Polynomial &value) {
  Tried tried;
  return originOf(value, tried);
}

Polynomial Terms::originOf(const Polynomial &value, Tried &tried) {
  if (!value.isKnown() || has(value, Role::OtherLanes))
    return Polynomial::unknown();
  bool isHidden = false;
  for (Role own : {Role::Thread, OwnToBlock})
    for (SymbolId id : value.symbols()) {
      if (!hasAny(rolesOf(id), Role::Open) || !hasAny(rolesOf(id), own))
        continue;
      isHidden = true;
      if (const Unknown *unknown = find(id); unknown && unknown->origin)
        return *unknown->origin;
      if (!tried.insert({id, own}).second)
        continue;
      for (const Polynomial &operand : table[id].operands)
        if (Polynomial origin =
                has(operand, own) ? originOf(operand, tried) : Polynomial::unknown();
            origin.isKnown())
          return origin;
    }
  return isHidden ? Polynomial::unknown() : value;
}

Polynomial Terms::derived(size_t function, ArrayRef<Polynomial> operands, QualType type) {
  Role roles = Role::None;
  for (const Polynomial &operand : operands)
    roles |= rolesOf(operand);
  // No witness could tell a long calculation from the data that it starts with.
  if (!type.isNull() && type->isRealFloatingType())
    for (const Polynomial &operand : operands)
      if (const Unknown *unknown = find(operand);
          unknown && hasAny(roles, Role::Thread) && unknown->parts.empty() &&
          (unknown->origin || hasAny(roles, Role::OtherLanes)) && !hasAny(roles, Role::Index) &&
          (unknown->roles | Role::Argument) == (roles | Role::Argument))
        return operand;

  llvm::hash_code key =
      llvm::hash_combine(function, type.isNull() ? nullptr : type.getCanonicalType().getTypePtr(),
                         llvm::hash_combine_range(operands));
  if (auto known = made.find(key); known != made.end())
    return Polynomial::of(known->second);
  Unknown unknown{.roles = roles & ~OfTheNumberItself};
  if (hasAny(roles, Role::Index) || !hasAny(roles, Role::Argument | Role::Data))
    unknown.roles |= Role::Opaque;
  for (Role own : {Role::Thread, OwnToBlock})
    for (const Polynomial &operand : operands)
      if (!unknown.origin && !hasAny(roles, Role::OtherLanes) && has(operand, own))
        if (Polynomial origin = originOf(operand); origin.isKnown() && has(origin, own))
          unknown.origin = keep(origin);
  Polynomial value = addOfType(std::move(unknown), type);
  made[key] = *value.symbol();
  return value;
}

Polynomial Terms::loaded(const Polynomial &address, unsigned version, QualType type, Role roles) {
  llvm::hash_code key = llvm::hash_combine(address, version, type.getCanonicalType().getTypePtr());
  if (auto known = made.find(key); known != made.end())
    return Polynomial::of(known->second);
  Unknown unknown{.roles = (rolesOf(address) & ~OfTheNumberItself) | roles | Role::Data,
                  .address = keep(address),
                  .version = version};
  if (Polynomial origin = originOf(address); origin.isKnown())
    unknown.origin = origin == address ? unknown.address : keep(origin);
  Polynomial value = addOfType(std::move(unknown), type);
  made[key] = *value.symbol();
  return value;
}

Polynomial Terms::assembled(std::vector<ValuePart> parts) {
  SmallVector<Polynomial> values;
  llvm::hash_code layout = 0;
  for (const ValuePart &part : parts) {
    values.push_back(part.value);
    layout = llvm::hash_combine(layout, size_t(part.offset), size_t(part.size));
  }
  Polynomial whole = derived(layout, values, {});
  find(whole)->parts = std::move(parts);
  return whole;
}

Polynomial Terms::partOf(const Polynomial &whole, Integer offset, Integer size, QualType type) {
  if (whole == 0)
    return 0;
  const Unknown *unknown = find(whole);
  if (auto id = unknown ? std::nullopt : flagIn(whole); id && whole.terms().size() <= 3)
    return choice(find(*id)->definition,
                  partOf(table.substitute(whole, *id, 1), offset, size, type),
                  partOf(table.substitute(whole, *id, 0), offset, size, type));
  if (unknown && unknown->address)
    return loaded(*unknown->address + offset, unknown->version, type, unknown->roles);
  std::vector<ValuePart> inside;
  for (const ValuePart &part :
       llvm::reverse(unknown ? ArrayRef(unknown->parts) : ArrayRef<ValuePart>())) {
    if (part.offset >= offset + size || part.offset + part.size <= offset)
      continue;
    bool covers = part.offset <= offset && offset + size <= part.offset + part.size;
    if (covers && inside.empty())
      return part.size == size ? part.value : partOf(part.value, offset - part.offset, size, type);
    inside.insert(inside.begin(), {part.offset - offset, part.size, part.value});
  }
  if (!inside.empty() && !type->isScalarType())
    return assembled(std::move(inside));
  return derived(llvm::hash_value(size_t(offset)), whole, type);
}

Polynomial Terms::flag(Guard guard) {
  if (guard == Always || guard == Never)
    return guard == Always ? 1 : 0;
  if (guard->negation && flags.contains(guard->negation))
    return Polynomial(1) - Polynomial::of(flags[guard->negation]);
  auto [entry, isNew] = flags.try_emplace(guard);
  if (isNew) {
    Unknown unknown{.roles = guard->roles & ~(Role::Open | Role::Object | Role::Ballot),
                    .definition = guard};
    if (FlagWeight.isPassedBy(guard->weight))
      unknown = {.roles = (unknown.roles & ~Role::Index) | Role::Open | Role::Opaque};
    entry->second = *add(std::move(unknown), {0, 1}).symbol();
  }
  return Polynomial::of(entry->second);
}

Polynomial Terms::choice(Guard guard, const Polynomial &whenTrue, const Polynomial &whenFalse) {
  if (guard == Always || whenTrue == whenFalse)
    return whenTrue;
  return guard == Never ? whenFalse : whenFalse + flag(guard) * (whenTrue - whenFalse);
}

std::optional<SymbolId> Terms::flagIn(const Polynomial &value, Role beside) {
  for (const Polynomial::Term &term : value.terms())
    if (beside == Role::None ||
        llvm::any_of(term.factors, [&](SymbolId id) { return hasAny(rolesOf(id), beside); }))
      for (SymbolId id : term.factors)
        if (find(id) && find(id)->definition)
          return id;
  return std::nullopt;
}

Guard Terms::certain(Guard guard) {
  if (!hasAny(guard->roles, Role::Opaque))
    return guard;
  if (Guard known = certainties.lookup(guard))
    return known;
  constexpr unsigned MostSplit = 12;
  Guard sure = guards.mapped(guard, [&](Guard it) {
    if (!hasAny(it->roles, Role::Opaque))
      return it;
    auto id = it->weight <= MostSplit ? flagIn(it->test.slack, Role::Opaque) : std::nullopt;
    if (!id)
      return Never;
    auto where = [&](Guard setting, Integer value) {
      Guard rest = guards.test({it->test.kind, table.substitute(it->test.slack, *id, value)});
      return guards.both(certain(setting), certain(rest));
    };
    Guard set = find(*id)->definition;
    return guards.either(where(set, 1), where(guards.negated(set), 0));
  });
  return certainties[guard] = sure;
}

} // namespace clang::gputidy
