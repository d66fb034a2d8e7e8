#include "gpu-tidy/analysis/flow/Definitions.h"

namespace clang::gputidy {

Definitions::History &Definitions::historyOf(Origin origin) {
  auto [entry, isNew] = histories.try_emplace(origin);
  History &history = entry->second;
  if (!isNew)
    return history;

  SmallVector<const CFGBlock *> changing;
  auto record = [&](Position at, const Access *write) {
    if (!flow.isReachable(*at.block))
      return;
    history[at.block].push_back({{at.block, at.index + 1}, write});
    changing.push_back(at.block);
  };
  auto recordWrites = [&](Origin written) {
    for (const Access *write : effects.writesTo(written))
      record(flow.positionOf(*write), write);
  };
  if (origin.isLocal() && !objects.variables.isAddressTaken(*origin.variable()))
    recordWrites(origin);
  else
    for (Origin other : effects.origins())
      if (objects.overlapOf(origin, other) != Overlap::Never)
        recordWrites(other);
  if (objects.isReachedBy(origin, Effect::Wall))
    for (const EffectSite &site : effects.sites())
      if (objects.isReachedBy(origin, site.effects))
        record(flow.positionOf(*site.at), nullptr);

  for (const CFGBlock *join : flow.joinsOf(changing))
    history[join].push_back({{join, 0}, nullptr});
  for (auto &[block, versions] : history) {
    llvm::sort(versions,
               [](const Version &a, const Version &b) { return a.since.index < b.since.index; });
    for (size_t next = 1; next < versions.size(); ++next)
      if (versions[next] == versions[next - 1])
        versions[next].write = versions[next - 1].write = nullptr;
  }
  return history;
}

Version Definitions::versionAt(Origin origin, Position position) {
  if (effects.hasHiddenCalls() && objects.isReachedBy(origin, Effect::Opaque))
    return {{position.block, position.index + 1}, nullptr};
  History &history = historyOf(origin);
  if (history.empty())
    return {};
  SmallVector<const CFGBlock *> passed;
  Version found;
  for (Position at = position; at.block; at = {flow.immediateDominator(*at.block), UINT_MAX}) {
    if (auto here = history.find(at.block); here != history.end()) {
      const auto *after = llvm::partition_point(
          here->second, [&](const Version &version) { return version.since.index <= at.index; });
      if (after != here->second.begin()) {
        found = *std::prev(after);
        break;
      }
    }
    if (auto known = onEntry.find({origin, at.block}); known != onEntry.end()) {
      found = known->second;
      break;
    }
    passed.push_back(at.block);
  }
  // Remembering a few blocks of each walk keeps long functions linear in time and memory.
  for (size_t step = 8; step < passed.size(); step *= 2)
    onEntry[{origin, passed[step]}] = found;
  return found;
}

bool Definitions::isPlainLocal(const VarDecl &variable) {
  Origin origin = Origin::of(variable);
  return origin.isLocal() && !objects.variables.isAddressTaken(variable) &&
         !objects.variables.isCapturedByReference(variable) &&
         !variable.getType().isVolatileQualified() &&
         llvm::none_of(effects.accessesTo(origin), [](const Access *access) {
           const auto *name = dyn_cast_or_null<DeclRefExpr>(access->lvalue);
           return name && name->refersToEnclosingVariableOrCapture();
         });
}

bool Definitions::isLiveAt(const VarDecl &variable, const CFGBlock &block) {
  if (!isPlainLocal(variable))
    return true;
  llvm::DenseMap<const CFGBlock *, const Access *> firstUse;
  for (const Access *access : effects.accessesTo(Origin::of(variable))) {
    bool overwrites = access->declared || (access->lvalue && variableOf(*access->lvalue));
    if (!access->reads && !overwrites)
      continue;
    Position at = flow.positionOf(*access);
    const Access *&first = firstUse[at.block];
    if (!first || at.index < flow.positionOf(*first).index)
      first = access;
  }
  llvm::SmallPtrSet<const CFGBlock *, 16> seen;
  SmallVector<const CFGBlock *> pending = {&block};
  while (!pending.empty()) {
    const CFGBlock *next = pending.pop_back_val();
    if (!next || !seen.insert(next).second)
      continue;
    const Access *use = firstUse.lookup(next);
    if (use && use->reads)
      return true;
    if (!use)
      pending.append(next->succ_begin(), next->succ_end());
  }
  return false;
}

} // namespace clang::gputidy
