#include "gpu-tidy/prove/Unknowns.h"

#include "gpu-tidy/prove/Guards.h"

namespace clang::gputidy {

Polynomial Unknowns::add(Unknown unknown, Interval range) {
  SymbolId id = table.newVariable(range);
  byId.resize(id + 1);
  byId[id] = &all.emplace_back(std::move(unknown));
  return Polynomial::of(id);
}

Unknowns::Summary Unknowns::summaryOf(SymbolId id) {
  if (id < summaries.size() && summaries[id].weight > 0)
    return summaries[id];
  Summary summary{Role::None, 1};
  if (const Unknown *unknown = find(id))
    summary = {unknown->roles, unknown->definition ? unknown->definition->weight + 1 : 1};
  for (const Polynomial &operand : table[id].operands) {
    summary.roles |= rolesOf(operand);
    summary.weight += weightOf(operand);
  }
  summaries.resize(table.size());
  return summaries[id] = summary;
}

Role Unknowns::rolesOf(const Polynomial &value) {
  Role roles = value.isKnown() ? Role::None : Role::Thread | Role::Open | Role::Opaque;
  for (const Polynomial::Term &term : value.terms())
    for (SymbolId id : term.factors)
      roles |= rolesOf(id);
  return roles;
}

unsigned Unknowns::weightOf(const Polynomial &value) {
  unsigned weight = 0;
  for (const Polynomial::Term &term : value.terms())
    for (SymbolId id : term.factors)
      weight += summaryOf(id).weight - 1;
  return weight;
}

void Unknowns::forEachUnknown(const Polynomial &value, llvm::function_ref<void(SymbolId)> visit) {
  for (SymbolId id : value.symbols()) {
    for (const Polynomial &operand : table[id].operands)
      forEachUnknown(operand, visit);
    if (const Unknown *unknown = find(id); unknown && unknown->definition)
      forEachUnknown(unknown->definition, visit);
    else if (unknown)
      visit(id);
  }
}

void Unknowns::forEachUnknown(Guard guard, llvm::function_ref<void(SymbolId)> visit) {
  forEachTest(guard, [&](Guard it) { forEachUnknown(it->test.slack, visit); });
}

} // namespace clang::gputidy
