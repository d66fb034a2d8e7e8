#include "gpu-tidy/prove/Witness.h"

namespace clang::gputidy {

std::optional<Integer> Witness::valueOf(SymbolId id) const {
  const Symbol &symbol = terms->symbols()[id];
  if (const Unknown *unknown = terms->find(id)) {
    if (unknown->definition)
      return satisfies(unknown->definition);
    return values.lookup_or(id, std::clamp<Integer>(0, symbol.range.lowest, symbol.range.highest));
  }
  auto a = symbol.operands.empty() ? std::nullopt : valueOf(symbol.operands.front());
  if (a && symbol.kind == Symbol::Kind::Wrapped)
    return terms->symbols().wrap(*a, *symbol.type).constant();
  auto b = a ? valueOf(symbol.operands.back()) : std::nullopt;
  return b ? Symbols::fold(symbol.kind, *a, *b) : std::nullopt;
}

std::optional<Integer> Witness::valueOf(const Polynomial &value) const {
  Integer sum = 0;
  for (const Polynomial::Term &term : value.terms()) {
    std::optional<Integer> product = term.coefficient;
    for (SymbolId id : term.factors) {
      auto factor = product ? valueOf(id) : std::nullopt;
      product = factor ? productWithin(*product, *factor, Integer(1) << 100) : std::nullopt;
    }
    if (!product)
      return std::nullopt;
    sum += *product;
  }
  return value.isKnown() ? std::optional(sum) : std::nullopt;
}

bool Witness::satisfies(Guard guard) const {
  switch (guard->kind) {
  case GuardNode::Kind::Test: {
    auto slack = valueOf(guard->test.slack);
    return slack && guard->test.holdsFor(*slack);
  }
  case GuardNode::Kind::Both:
    return satisfies(guard->right) && satisfies(guard->left);
  case GuardNode::Kind::Either:
    return satisfies(guard->left) || satisfies(guard->right);
  default:
    return guard == Always;
  }
}

} // namespace clang::gputidy
