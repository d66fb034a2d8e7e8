#include "gpu-tidy/analysis/memory/Effects.h"

#include "EffectCollector.h"

namespace clang::gputidy {

static unsigned nodeOf(unsigned node) { return node; }
static unsigned nodeOf(const Access *access) { return access->node; }
static unsigned nodeOf(const EffectSite &site) { return site.node; }

template <class T> static ArrayRef<T> slice(ArrayRef<T> sorted, Region region) {
  auto firstFrom = [&](unsigned node) {
    return llvm::partition_point(sorted, [&](const T &item) { return nodeOf(item) < node; });
  };
  return {firstFrom(region.begin), firstFrom(region.end)};
}

static Region topOf(Region region) {
  return {region.begin, std::min(region.begin + 1, region.end)};
}

FunctionEffects::FunctionEffects(const FunctionDecl &function, EffectsCache &cache)
    : syntax(cache.treeOf(function)), byNode(syntax.nodes().size() + 1) {
  allAccesses.reserve(byNode.size() / 4);
  EffectCollector collector(function, cache, *this);
  for (const Stmt *node : syntax.nodes())
    collector.visit(*node);
  auto isEarlier = [](const auto &a, const auto &b) { return a.node < b.node; };
  llvm::stable_sort(allAccesses, isEarlier);
  llvm::stable_sort(allSites, isEarlier);
  for (const EffectSite &site : allSites) {
    sitesByEffects[site.effects].push_back(site.node);
    byNode[site.node].effects |= site.effects;
  }
  for (const Access &access : allAccesses) {
    OfOrigin &object = byOrigin[access.origin];
    object.all.push_back(&access);
    if (access.writes)
      object.writes.push_back(&access);
    ++byNode[access.node + 1].firstAccess;
    if (access.lvalue)
      byNode[syntax.numberOf(*access.lvalue)].spelled = &access;
  }
  for (size_t node = 1; node < byNode.size(); ++node)
    byNode[node].firstAccess += byNode[node - 1].firstAccess;
  // The last entry answers for what is not in the tree.
  byNode.back() = {.firstAccess = byNode.back().firstAccess};
}

ArrayRef<Access> FunctionEffects::accessesIn(Region region) const {
  unsigned first = byNode[region.begin].firstAccess;
  return accesses().slice(first, byNode[region.end].firstAccess - first);
}

ArrayRef<Access> FunctionEffects::accessesAt(const Stmt &node) const {
  return accessesIn(topOf(syntax.regionOf(node)));
}

ArrayRef<const Access *> FunctionEffects::accessesTo(Origin origin) const {
  auto found = byOrigin.find(origin);
  return found == byOrigin.end() ? ArrayRef<const Access *>() : ArrayRef(found->second.all);
}

ArrayRef<const Access *> FunctionEffects::writesTo(Origin origin, Region region) const {
  auto found = byOrigin.find(origin);
  return found == byOrigin.end() ? ArrayRef<const Access *>()
                                 : slice(ArrayRef(found->second.writes), region);
}

ArrayRef<const Access *> FunctionEffects::accessesTo(Origin origin, Region region) const {
  return slice(accessesTo(origin), region);
}

ArrayRef<EffectSite> FunctionEffects::sitesIn(Region region) const {
  return slice(sites(), region);
}

Effect FunctionEffects::effectsIn(Region region) const {
  Effect effects = Effect::None;
  for (const auto &[kind, ofKind] : sitesByEffects)
    if (!slice(ArrayRef(ofKind), region).empty())
      effects |= kind;
  return effects;
}

bool FunctionEffects::isPure(const Stmt &stmt) const {
  return !hasAny(effectsIn(stmt), Effect::Wall | Effect::MayNotReturn) &&
         llvm::none_of(accessesIn(stmt), [](const Access &access) { return access.writes; });
}

} // namespace clang::gputidy
