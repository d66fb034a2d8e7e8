#include "gpu-tidy/analysis/memory/AccessIndex.h"

namespace clang::gputidy {

constexpr Limit Rivals{256, "accesses of a loop that one is compared with"};
constexpr Limit AtOneAddress{64, "accesses kept for one address"};

bool AccessIndex::isExposed(Origin origin) {
  return !origin.isLocal() || objects.variables.isAddressTaken(*origin.variable());
}

const AccessIndex::OfLoop &AccessIndex::of(const Loop &loop, Wanted wanted) {
  auto [entry, isNew] = loops.try_emplace({&loop, wanted});
  OfLoop &index = entry->second;
  for (const Access &access : isNew ? effects.accessesIn(loop.whole) : ArrayRef<Access>()) {
    if ((wanted == Wanted::Writes && !access.writes) || !isExposed(access.origin))
      continue;
    OfObject &object = index[access.origin];
    object.all.push_back(&access);
    if (llvm::none_of(object.firstOfEachType,
                      [&](const Access *it) { return it->type == access.type; }))
      object.firstOfEachType.push_back(&access);
  }
  return index;
}

std::optional<SmallVector<const Access *>> AccessIndex::rivalsOf(const Access &access,
                                                                 const Loop &loop, Wanted wanted) {
  if (!isExposed(access.origin)) {
    ArrayRef<const Access *> own = wanted == Wanted::All
                                       ? effects.accessesTo(access.origin, loop.whole)
                                       : effects.writesTo(access.origin, loop.whole);
    return Rivals.isPassedBy(own.size()) ? std::nullopt : std::optional(llvm::to_vector(own));
  }
  SmallVector<const Access *> rivals;
  for (const auto &[origin, object] : of(loop, wanted)) {
    Overlap overlap = objects.overlapOf(access.origin, origin);
    if (overlap == Overlap::Never)
      continue;
    ArrayRef<const Access *> found = object.all;
    if (overlap < Overlap::Likely)
      found = object.firstOfEachType;
    if (Rivals.isPassedBy(rivals.size() + found.size()))
      return std::nullopt;
    llvm::append_range(rivals, found);
  }
  llvm::sort(rivals);
  return rivals;
}

ArrayRef<const Access *> AccessIndex::withSameAddress(const Access &access) {
  auto [entry, isNew] = addresses.try_emplace(access.origin);
  if (isNew)
    for (const Access *other : effects.accessesTo(access.origin))
      if (Polynomial address = values.addressOf(*other);
          address.isKnown() && !AtOneAddress.isPassedBy(entry->second[address].size() + 1))
        entry->second[address].push_back(other);
  Polynomial address = values.addressOf(access);
  auto found = address.isKnown() ? entry->second.find(address) : entry->second.end();
  return found == entry->second.end() ? ArrayRef<const Access *>() : ArrayRef(found->second);
}

} // namespace clang::gputidy
