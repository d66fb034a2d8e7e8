#include "Locals.h"

namespace clang::gputidy {

constexpr Limit StoresSearched{128, "stores that are searched for a local's value"};
constexpr Limit Choices{6, "conditional stores to one local"};

MemoryObject &Locals::create(QualType type, const VarDecl *variable) {
  Integer bytes = type->isReferenceType() ? sizeof(void *) : terms.sizeOf(type).value_or(1);
  stores.resize(model.objects.size() + 1);
  return model.objects.emplace_back(MemoryObject{.space = Space::Private,
                                                 .variable = variable,
                                                 .type = type,
                                                 .bytes = bytes,
                                                 .number = model.objects.size()});
}

void Locals::write(const Cell &cell, const Polynomial &value, Guard path) {
  stores[cell.object->number].push_back(journal.size());
  journal.push_back({cell, path, value});
}

void Locals::writeSomewhere(const MemoryObject &object, const Polynomial &value, Guard path) {
  Polynomial any = readSomewhere(object, value, {});
  write({&object, 0, object.bytes.constantTerm()}, any, path);
}

Polynomial Locals::readSomewhere(const MemoryObject &object, const Polynomial &offset,
                                 QualType type) {
  Role roles = terms.rolesOf(offset);
  ArrayRef<unsigned> made = stores[object.number];
  if (StoresSearched.isPassedBy(made.size()))
    roles |= Role::Thread;
  for (unsigned place : made.take_back(StoresSearched.most)) {
    const Store &store = journal[place];
    roles |= terms.rolesOf(store.value) | (store.guard->roles & OwnToBlock);
  }
  return terms.opaque(type, roles & ~Role::Ballot);
}

Polynomial Locals::assembled(const Cell &cell, Guard path) {
  std::vector<ValuePart> parts;
  ArrayRef<unsigned> made = stores[cell.object->number];
  for (unsigned place : made) {
    const auto &[stored, guard, value] = journal[place];
    Integer offset = stored.offset - cell.offset;
    if (offset >= cell.size || offset + stored.size <= 0)
      continue;
    llvm::erase_if(
        parts, [&](const ValuePart &it) { return it.offset == offset && it.size == stored.size; });
    bool isSure = terms.guards.given(guard, path) == Always;
    if (isSure || stored.type.isNull() || !stored.type->isScalarType())
      parts.push_back({offset, stored.size, isSure ? value : readSomewhere(*cell.object, 0, {})});
    else
      parts.push_back({offset, stored.size, read(stored, path)});
  }
  return terms.assembled(std::move(parts));
}

Polynomial Locals::read(const Cell &cell, Guard path) {
  SmallVector<std::pair<Guard, Polynomial>, 1> candidates;
  ArrayRef<unsigned> made = stores[cell.object->number];
  for (auto [searched, place] : llvm::enumerate(llvm::reverse(made))) {
    if (StoresSearched.isPassedBy(searched) || Choices.isPassedBy(candidates.size()))
      return readSomewhere(*cell.object, 0, cell.type);
    const auto &[stored, guard, value] = journal[place];
    Integer offset = cell.offset - stored.offset;
    if (offset >= stored.size || offset + cell.size <= 0)
      continue;
    Guard condition = guard == path ? Always : terms.guards.given(guard, path);
    if (condition == Never)
      continue;
    if (offset < 0 || offset + cell.size > stored.size)
      return cell.type.isNull() || cell.type->isScalarType() ||
                     StoresSearched.isPassedBy(made.size())
                 ? readSomewhere(*cell.object, 0, cell.type)
                 : assembled(cell, path);
    bool isWhole = cell.size == stored.size && !stored.type.isNull();
    if (isWhole && condition == Always && candidates.empty())
      return value;
    candidates.emplace_back(condition, isWhole || cell.type.isNull()
                                           ? value
                                           : terms.partOf(value, offset, cell.size, cell.type));
    if (condition == Always)
      break;
    path = terms.guards.both(path, terms.guards.negated(condition));
  }
  if (candidates.empty())
    return terms.opaque(cell.type);
  // A program that is defined reads nothing before the first store.
  Polynomial value = candidates.pop_back_val().second;
  for (const auto &[condition, stored] : llvm::reverse(candidates))
    value = terms.choice(condition, stored, value);
  return value.isKnown() ? value : readSomewhere(*cell.object, 0, cell.type);
}

SmallVector<Locals::Cell> Locals::writtenSince(Checkpoint checkpoint) const {
  SmallVector<Cell> cells;
  llvm::SmallDenseSet<std::tuple<size_t, size_t, size_t>, 8> seen;
  for (const Store &store : llvm::drop_begin(journal, checkpoint.stores))
    if (const Cell &cell = store.cell;
        cell.object->number < checkpoint.objects &&
        seen.insert({cell.object->number, size_t(cell.offset), size_t(cell.size)}).second)
      cells.push_back(cell);
  return cells;
}

void Locals::rollBack(Checkpoint checkpoint) {
  for (; journal.size() > checkpoint.stores; journal.pop_back())
    stores[journal.back().cell.object->number].pop_back();
}

} // namespace clang::gputidy
