#include "Relaxation.h"

namespace clang::gputidy {
namespace {

using Kind = Symbol::Kind;
using Case = Relaxation::Case;

/// Larger bounds slow isl down and rarely matter, so they wait until a solution passes them.
constexpr Integer LargestEagerBound = 1 << 24;

Comparison is(const Polynomial &a, BinaryOperatorKind opcode, const Polynomial &b) {
  return Operators::compare(opcode, a, b);
}

/// Where `operand` has its present value, `result` is `simpler`.
SmallVector<Case, 3> fixing(const Polynomial &operand, Integer value, const Polynomial &result,
                            const Polynomial &simpler) {
  SmallVector<Case, 3> cases;
  if (simpler.isKnown())
    cases.push_back({{is(operand, BO_EQ, value), is(result, BO_EQ, simpler)}});
  cases.push_back({{is(operand, BO_GT, value)}});
  cases.push_back({{is(operand, BO_LT, value)}});
  return cases;
}

} // namespace

void Relaxation::require(const Case &it) {
  for (const Comparison &comparison : it.comparisons)
    require(comparison);
  require(it.guard);
}

void Relaxation::require(Guard guard) {
  for (Guard conjunct : conjunctsOf(guard))
    if (conjunct == Never)
      hasFailed = true;
    else if (conjunct->kind == GuardNode::Kind::Test &&
             conjunct->test.kind != Comparison::Kind::NotZero)
      require(conjunct->test);
    else
      alternatives.push_back(conjunct);
}

void Relaxation::require(const Comparison &comparison) {
  bool isEquation = comparison.kind == Comparison::Kind::Zero;
  Interval range = terms->rangeOf(comparison.slack);
  hasFailed |= range.highest < 0 || (isEquation && range.lowest > 0);
  if (hasFailed || comparison.slack.constant() || !comparison.slack.isKnown())
    return;
  LinearRow row{{}, comparison.slack.constantTerm(), isEquation};
  for (const Polynomial::Term &term : comparison.slack.terms())
    if (!term.factors.empty())
      row.terms.emplace_back(columnOf(term.factors), term.coefficient);
  system.push_back(std::move(row));
}

void Relaxation::requireAtLeast(const Polynomial &a, const Polynomial &b) {
  require(is(a, BO_GE, b));
}

unsigned Relaxation::columnOf(const Factors &factors) {
  auto found = llvm::find_if(columns, [&](const Column &it) { return it.factors == factors; });
  if (found != columns.end())
    return found - columns.begin();
  Polynomial value = 1;
  for (SymbolId id : factors) {
    value = value * Polynomial::of(id);
    if (factors.size() > 1)
      columnOf(Polynomial::of(id).terms().front().factors);
    else
      for (const Polynomial &operand : terms->symbols()[id].operands)
        for (const Polynomial::Term &term : operand.terms())
          if (!term.factors.empty())
            columnOf(term.factors);
  }
  auto column = static_cast<unsigned>(columns.size());
  Interval range = terms->rangeOf(value);
  columns.push_back({factors, value, range});
  if (magnitude(range.lowest) <= LargestEagerBound)
    system.push_back({{{column, 1}}, -range.lowest});
  if (magnitude(range.highest) <= LargestEagerBound)
    system.push_back({{{column, -1}}, range.highest});
  if (factors.size() == 1 && !terms->find(factors.front()))
    define(factors.front());
  return column;
}

/// States as much of an operator as is linear.
void Relaxation::define(SymbolId id) {
  Symbols &symbols = terms->symbols();
  const Symbol &symbol = symbols[id];
  Polynomial self = Polynomial::of(id);
  const Polynomial &a = symbol.operands.front();
  const Polynomial &b = symbol.operands.back();
  Integer number = b.constant().value_or(0);
  bool isNatural = terms->rangeOf(a).lowest >= 0;
  auto divides = [&](const Polynomial &quotient, Integer divisor, bool roundsDown) {
    requireAtLeast(a - quotient * divisor, roundsDown ? 0 : 1 - divisor);
    requireAtLeast(divisor - 1, a - quotient * divisor);
  };
  auto leaves = [&](Kind kind, Integer operand, Integer divisor) {
    require(is(self, BO_EQ, a - symbols.apply(kind, a, operand, *symbol.type) * divisor));
  };
  if (symbol.kind == Kind::Wrapped) {
    Integer size = Integer(1) << symbol.type->width;
    require(is(self, BO_EQ,
               a - symbols.apply(Kind::ShiftedRight, a - symbol.range.lowest,
                                 Integer(symbol.type->width), {64, true}) *
                       size));
  } else if (symbol.kind == Kind::Quotient && number > 0) {
    divides(self, number, isNatural);
  } else if (symbol.kind == Kind::ShiftedRight && number > 0) {
    divides(self, Integer(1) << number, true);
  } else if (symbol.kind == Kind::Remainder && number > 0) {
    leaves(Kind::Quotient, number, number);
  } else if (symbol.kind == Kind::And && number > 0 && (number & (number + 1)) == 0) {
    leaves(Kind::ShiftedRight, llvm::Log2_64(number + 1), number + 1);
  } else if (symbol.kind == Kind::Minimum || symbol.kind == Kind::Maximum) {
    for (const Polynomial &operand : symbol.operands)
      require(is(self, symbol.kind == Kind::Minimum ? BO_LE : BO_GE, operand));
  } else if ((symbol.kind == Kind::Quotient || symbol.kind == Kind::Remainder) &&
             terms->rangeOf(b).lowest >= 0) {
    requireAtLeast(b, symbol.kind == Kind::Remainder && isNatural ? self + 1 : 1);
  }
}

Witness Relaxation::witnessAt(ArrayRef<Integer> point) const {
  Witness witness(*terms);
  for (auto [column, value] : llvm::zip(columns, point))
    if (column.factors.size() == 1 && terms->find(column.factors.front()))
      witness.set(column.factors.front(), value);
  return witness;
}

bool Relaxation::isInRange(ArrayRef<Integer> point) const {
  return llvm::all_of(llvm::zip(columns, point), [&](const auto &it) {
    const auto &[column, value] = it;
    return !terms->find(column.value) || column.range.contains({value, value});
  });
}

SmallVector<Case, 3> Relaxation::casesOfProduct(const Column &product, const Witness &witness) {
  const SymbolId *narrowest = std::ranges::min_element(product.factors, {}, [&](SymbolId id) {
    return terms->symbols()[id].range.highest - terms->symbols()[id].range.lowest;
  });
  Integer value = *witness.valueOf(*narrowest);
  Polynomial simpler = 1;
  for (SymbolId id : product.factors)
    simpler = simpler * (id == *narrowest ? value : Polynomial::of(id));
  return fixing(Polynomial::of(*narrowest), value, product.value, simpler);
}

SmallVector<Case, 3> Relaxation::casesOfSymbol(SymbolId id, const Witness &witness) {
  Polynomial self = Polynomial::of(id);
  if (const Unknown *flag = terms->find(id))
    return {{{is(self, BO_EQ, 1)}, flag->definition},
            {{is(self, BO_EQ, 0)}, terms->guards.negated(flag->definition)}};
  const Symbol &symbol = terms->symbols()[id];
  const Polynomial *a = &symbol.operands.front();
  const Polynomial *b = &symbol.operands.back();
  if (symbol.kind == Kind::Minimum || symbol.kind == Kind::Maximum)
    return {{{is(self, BO_EQ, *a)}}, {{is(self, BO_EQ, *b)}}};
  if (symbol.kind == Kind::Quotient && b->constant() > 0)
    return {{{is(*a, BO_GE, 0), is(*a, BO_GE, self * *b)}},
            {{is(*a, BO_LT, 0), is(*a, BO_LE, self * *b)}}};
  if (b->constant() || symbol.kind == Kind::Wrapped)
    return fixing(*a, *witness.valueOf(*a), self,
                  witness.valueOf(id) ? *witness.valueOf(id) : Polynomial::unknown());

  bool isBitwise = symbol.kind == Kind::And || symbol.kind == Kind::Or || symbol.kind == Kind::Xor;
  if (isBitwise && terms->rangeOf(*a).highest < terms->rangeOf(*b).highest)
    std::swap(a, b);
  Integer value = *witness.valueOf(*b);
  if (isBitwise)
    return fixing(*b, value, self, terms->bitwise(symbol.kind, *a, value, *symbol.type));
  return fixing(*b, value, self,
                Symbols::fold(symbol.kind, 1, value)
                    ? terms->symbols().apply(symbol.kind, *a, value, *symbol.type)
                    : Polynomial::unknown());
}

SmallVector<Case, 3> Relaxation::casesAgainst(ArrayRef<Integer> point, const Witness &witness) {
  for (auto [column, value] : llvm::zip(columns, point))
    if (!column.range.contains({value, value}))
      return {{{value < column.range.lowest ? is(column.value, BO_GE, column.range.lowest)
                                            : is(column.value, BO_LE, column.range.highest)}}};
  auto split = [&](Guard *broken) -> SmallVector<Case, 3> {
    Guard guard = *broken;
    alternatives.erase(broken);
    if (guard->kind == GuardNode::Kind::Either)
      return {{.guard = guard->left}, {.guard = guard->right}};
    return {{{is(guard->test.slack, BO_LT, 0)}}, {{is(guard->test.slack, BO_GT, 0)}}};
  };
  // These have few cases, while a product may have as many as its factor has values.
  Guard *broken = llvm::find_if(alternatives, [&](Guard it) { return !witness.satisfies(it); });
  if (broken != alternatives.end())
    return split(broken);
  for (auto [column, value] : llvm::zip(columns, point))
    if (witness.valueOf(column.value) != value)
      return column.factors.size() > 1 ? casesOfProduct(column, witness)
                                       : casesOfSymbol(column.factors.front(), witness);
  return {};
}

} // namespace clang::gputidy
